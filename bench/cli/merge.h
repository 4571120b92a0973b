#pragma once

#include <filesystem>
#include <vector>

#include "bench/cli/commands.h"
#include "bench/output/plan.h"
#include "bench/suite.h"

namespace stepbench {

// Refuses shards that are missing, doubled, unfinished, or not of the plan that `origin` has.
void CheckShards(const std::vector<std::filesystem::path>& shards, const Plan& plan,
                 const std::filesystem::path& origin);

// Gathers checked shards in a run that has been started, and reports. Without the suite there are
// no pictures.
ExitStatus JoinShards(const std::vector<std::filesystem::path>& shards, const Suite* suite,
                      const std::filesystem::path& run, const Console& console);

}  // namespace stepbench
