#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <vector>

#include "bench/hosts/detector_pool.h"
#include "bench/progress.h"
#include "bench/suite/trial_spec.h"
#include "reports/records/record.h"
#include "sim/known_sequence.h"

namespace stepbench {

using SequenceOpener = std::function<std::unique_ptr<KnownSequence>(const TrialSpec&)>;

// Where frames and answers come from. `run` gives a simulation and running detectors; `score` gives
// a dataset and saved predictions. All that follows is the same.
struct Workload {
  SequenceOpener open;
  std::function<DetectorPools(const TrialSpec&)> detectors;
  // Called from any thread.
  std::function<void(const TrialRecord&, const DetectorPool&)> keep = [](auto&, auto&) {};
  std::filesystem::path run;  // Where masks are saved, unless it is empty.
  // Names a detector, to play all on one thread and record that their times compare fairly.
  std::string time_against;
};

// Scores each trial. The specs are in the order of `SortTrials`, and hold each hazard's control.
// Progress counts specs.
void RunTrials(const std::vector<TrialSpec>& specs, const Workload& workload, Progress& progress);

}  // namespace stepbench
