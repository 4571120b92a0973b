#pragma once

// Which of a suite's trials a command has to play. A control and the hazards that share it are a
// group, which stays in one shard.

#include <filesystem>
#include <string>
#include <vector>

#include "bench/cli/commands.h"
#include "bench/output/plan.h"
#include "bench/runner.h"
#include "bench/suite.h"
#include "reports/partial_run.h"

namespace stepbench {

[[nodiscard]] Plan PlanOf(const std::string& command, const Suite& suite,
                          const Arguments& arguments);

// Groups are dealt out in turn, so that each shard has its share of every experiment.
[[nodiscard]] std::vector<TrialSpec> TrialsOfShard(std::vector<TrialSpec> specs, Shard shard);

// Plays the hazards whose records in `run` are absent, damaged or failed, each with its control,
// and saves their records. `workload.keep` is shown every record of the specs, old or new.
void PlayWhatIsLeft(const std::vector<TrialSpec>& specs, const Suite& suite, Workload workload,
                    const std::filesystem::path& run, const std::string& label,
                    const Console& console);

}  // namespace stepbench
