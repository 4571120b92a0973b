#include "bench/suite/trial_spec.h"

#include <algorithm>
#include <tuple>

#include "reports/records/record.h"

namespace stepbench {

std::string TrialSpec::SequenceName() const {
  return NameOfSequence(experiment, condition_index, trial, control);
}

bool TrialSpec::SharesControlWith(const TrialSpec& other) const {
  return experiment_index == other.experiment_index && control_index == other.control_index &&
         trial == other.trial;
}

void SortTrials(std::vector<TrialSpec>& specs) {
  std::ranges::sort(specs, {}, [](const TrialSpec& s) {
    return std::tuple(s.experiment_index, s.control_index, s.trial, !s.control, s.condition_index);
  });
}

}  // namespace stepbench
