#pragma once

// The life of a run's folder: start it, run trials into it once or in rounds, and finish it.

#include <filesystem>
#include <string>
#include <vector>

#include "bench/cli/commands.h"
#include "bench/output/plan.h"
#include "bench/runner.h"
#include "bench/suite.h"
#include "reports/gate/verdict.h"

namespace stepbench {

// Saves the plan and the suite's text. Returns whether it resumes, as only a run with a plan can.
bool StartRun(const Arguments& arguments, const std::string& suite, int simulator_version,
              const SuiteText& text = {}, const Plan& plan = {});

// Refuses a suite that names no detectors.
void StartSuiteRun(const Arguments& arguments, const Suite& suite, const Plan& plan,
                   const Console& console);

// The suite's simulation and detectors. The suite must outlive it.
[[nodiscard]] Workload WorkloadOf(const Suite& suite);

void RunInto(const std::vector<TrialSpec>& specs, Workload workload,
             const std::filesystem::path& run, const Console& console);

void PrepareTables(const std::vector<TableSet>& sets, const Suite& suite, const Console& console);
void SaveTables(const std::vector<TableSet>& sets, const Suite& suite,
                const std::filesystem::path& run);

// A shard has no report, whose figures could be taken for the whole run's.
ExitStatus FinishShard(const std::filesystem::path& run, bool failed_frames,
                       const Console& console);

[[nodiscard]] int CountRecords(const std::filesystem::path& run);

// Draws the examples and reports. `specs` are all that were run.
ExitStatus FinishRun(const std::vector<TrialSpec>& specs, const Workload& workload,
                     const std::filesystem::path& run, const Console& console);

// Writes the reports, and prints the table. Times that were taken in turns are judged too.
ExitStatus Report(const std::filesystem::path& run, const Console& console);

[[nodiscard]] ExitStatus StatusOf(const Verdict& verdict);

}  // namespace stepbench
