#pragma once

#include <mutex>

#include "bench/hosts/score_range.h"
#include "bench/output/output_folder.h"
#include "bench/papers/table_sets.h"
#include "bench/run/runner.h"
#include "bench/suite/suite.h"
#include "reports/records/partial_run.h"

namespace stepbench {

// What a run is of.
struct RunOrigin {
  RunInfo info;  // Its suite, its simulator and how it was played. The rest is filled in.
  SuiteText text;
  std::vector<ExperimentIdentity> identities;
  Plan plan;  // Only a run with a plan can be resumed.
  Shard shard;
  std::vector<TableSet> tables;

  // Refuses a suite without detectors and, with `check`, one whose commands do not start.
  [[nodiscard]] static RunOrigin Of(const Suite& suite, Plan plan, bool check = true);
};

// The life of a run's folder: it is started or resumed, gets trials once or in rounds, and ends.
class RunFolder {
 public:
  RunFolder(const OutputOptions& output, RunOrigin origin, Observer& observer);

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] OutputFolder& files() { return *files_; }

  // Plays the trials, and keeps their masks and records. `workload.keep` is shown them too.
  void Play(const std::vector<TrialSpec>& specs, Workload workload, const std::string& label);
  void Keep(const TrialRecord& record, const DetectorPool& detector);  // From any thread.

  // Draws examples of the trials that can be opened, and reports.
  [[nodiscard]] RunResult Finish(const std::vector<TrialSpec>& specs, const SequenceOpener& open);

 private:
  std::filesystem::path path_;
  RunOrigin origin_;
  Observer& observer_;
  std::shared_ptr<OutputFolder> files_;
  std::mutex mutex_;
  HighestScores highest_scores_;
  std::atomic<bool> failed_frames_ = false;
};

// The suite's simulation and detectors. The suite must outlive it.
[[nodiscard]] Workload WorkloadOf(const Suite& suite);

[[nodiscard]] int CountRecords(const std::filesystem::path& run);

}  // namespace stepbench
