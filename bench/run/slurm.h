#pragma once

#include "bench/stepbench.h"

namespace stepbench {

// Submits the unfinished shards as a job array, waits, and submits lost ones again. Returns their
// folders. However this process ends, its jobs are cancelled.
[[nodiscard]] std::vector<std::filesystem::path> RunOnSlurm(const RunOptions& options,
                                                            Observer& observer);

}  // namespace stepbench
