#pragma once

#include <filesystem>
#include <vector>

#include "bench/cli/commands.h"
#include "bench/output/plan.h"

namespace stepbench {

// Submits the unfinished shards as a job array, waits, and submits lost ones again. Returns their
// folders, checked against the plan. However this process ends, its jobs are cancelled.
[[nodiscard]] std::vector<std::filesystem::path> RunOnSlurm(const Arguments& arguments,
                                                            const Plan& plan,
                                                            const Console& console);

}  // namespace stepbench
