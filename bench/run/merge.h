#pragma once

#include <filesystem>
#include <vector>

#include "bench/output/plan.h"

namespace stepbench {

// Refuses shards that are missing, doubled, unfinished, or not of the plan that `origin` has.
void CheckShards(const std::vector<std::filesystem::path>& shards, const Plan& plan,
                 const std::filesystem::path& origin);

// Copies checked shards into a run that has been started.
void GatherShards(const std::vector<std::filesystem::path>& shards,
                  const std::filesystem::path& run);

}  // namespace stepbench
