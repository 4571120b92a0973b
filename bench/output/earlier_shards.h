#pragma once

#include "bench/output/output_options.h"

namespace stepbench {

// With `force`, removes the shards and logs that a run on Slurm left in this run's folder. Each
// shard is an output folder of its own, and all are checked before any is touched.
void RemoveEarlierShards(const OutputOptions& run);

}  // namespace stepbench
