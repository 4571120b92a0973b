#pragma once

#include <filesystem>
#include <functional>
#include <span>

#include "bench/cli/commands.h"
#include "bench/cli/plan.h"

namespace stepbench {

// Makes the output folder, locks it, and marks it as unfinished until `FinishOutput`. Returns
// whether it holds unfinished work of the same plan, to be resumed. One that holds anything else is
// refused without --force; with it, our files in the entries that `is_earlier_result` picks are
// removed, so that none is mistaken for a new one. One that holds the command's own input is always
// refused.
bool PrepareOutputFolder(const Arguments& arguments,
                         const std::function<bool(const std::filesystem::path&)>& is_earlier_result,
                         const Plan& plan = {});

// Refuses an output in which any of `results` exists without `marker`, which the command writes
// first: they are then somebody else's.
void RefuseForeignResults(const Arguments& arguments, std::span<const char* const> results,
                          const char* marker);

// A command's last act, so that one that is killed any earlier can be resumed. Throws if what it
// printed was lost.
void FinishOutput(const Arguments& arguments, const Console& console);

[[nodiscard]] bool IsUnfinished(const std::filesystem::path& folder);
void RefuseUnfinishedInputs(const Arguments& arguments);

// Refuses an output file that exists, unless --force is given.
void PrepareOutputFile(const Arguments& arguments);

}  // namespace stepbench
