#pragma once

// The life of a run's folder: start it, run trials into it once or in rounds, and finish it.

#include <filesystem>
#include <string>
#include <vector>

#include "bench/cli/commands.h"
#include "bench/runner.h"
#include "bench/suite.h"
#include "reports/gate/verdict.h"

namespace stepbench {

void StartRun(const Arguments& arguments, const std::string& suite, int simulator_version);

// Also saves the suite, and refuses one that names no detectors.
void StartSuiteRun(const Arguments& arguments, const Suite& suite);

// The suite's simulation and detectors. The suite must outlive it.
[[nodiscard]] Workload WorkloadOf(const Suite& suite);

void RunInto(const std::vector<TrialSpec>& specs, Workload workload,
             const std::filesystem::path& run, const Console& console);

// Draws the examples and reports. `specs` are all that were run.
ExitStatus FinishRun(const std::vector<TrialSpec>& specs, const Workload& workload,
                     const std::filesystem::path& run, const Console& console);

// Writes the reports, and prints the table. Times that were taken in turns are judged too.
ExitStatus Report(const std::filesystem::path& run, const Console& console);

[[nodiscard]] ExitStatus StatusOf(const Verdict& verdict);

}  // namespace stepbench
