#pragma once

// Which of a suite's trials a command has to play. A control and the hazards that share it are a
// group, which stays in one shard.

#include "bench/run/run_folder.h"

namespace stepbench {

// What the suite and this program add to the plan of a command.
[[nodiscard]] Plan PlanOf(const std::string& command, const Suite& suite, Shard shard = {});

// Groups are dealt out in turn, so that each shard has its share of every experiment.
[[nodiscard]] std::vector<TrialSpec> TrialsOfShard(std::vector<TrialSpec> specs, Shard shard);

// Plays the hazards whose records are absent, damaged or failed, each with its control.
// `workload.keep` is shown every record of the specs, old or new.
void PlayWhatIsLeft(const std::vector<TrialSpec>& specs, const Workload& workload, RunFolder& run,
                    const std::string& label, Observer& observer);

}  // namespace stepbench
