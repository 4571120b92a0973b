#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <vector>

#include "bench/predictor.h"
#include "bench/progress.h"
#include "bench/trial_spec.h"
#include "reports/record.h"
#include "sim/frame_source.h"

namespace stepbench {

// Where frames and answers come from. `run` gives a simulation and running detectors; `score` gives
// a dataset and saved predictions. All that follows is the same.
struct Workload {
  std::function<std::unique_ptr<FrameSource>(const TrialSpec&)> open;
  std::function<Predictors(const TrialSpec&)> predictors;
  std::function<void(const TrialRecord&)> keep;  // Called from any thread.
  std::filesystem::path run;                     // Where masks are saved, unless it is empty.
  // Names a detector, to play all on one thread and record that their times compare fairly.
  std::string time_against;
};

// Scores each trial. The specs are in the order of `SortTrials`, and hold each hazard's control.
// Progress counts specs.
void RunTrials(const std::vector<TrialSpec>& specs, const Workload& workload, Progress& progress);

}  // namespace stepbench
