#pragma once

#include <string>
#include <vector>

#include "core/config/value.h"

namespace stepbench {

// Names one sequence of a suite: a trial in one condition, or its control.
struct TrialSpec {
  std::string experiment;
  int experiment_index = 0;
  Condition condition;
  int condition_index = 0;  // Of a control: the first of the conditions that share it.
  int control_index = 0;
  int trial = 0;
  bool control = false;
  // A hazard that only gives its control the stretches, or a control that a search can do without.
  bool unplayed = false;

  // "quick-robot-c02-t003", or "quick-robot-c00-t003-control".
  [[nodiscard]] std::string SequenceName() const;

  [[nodiscard]] bool SharesControlWith(const TrialSpec& other) const;
};

// Puts each control just before the hazards that share it.
void SortTrials(std::vector<TrialSpec>& specs);

}  // namespace stepbench
