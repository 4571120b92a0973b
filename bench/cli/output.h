#pragma once

#include <filesystem>
#include <functional>

#include "bench/cli/commands.h"

namespace stepbench {

// Makes the output folder. One that holds anything is refused without --force; with it, the entries
// that `is_earlier_result` picks are removed, so that none is mistaken for a new one. One that
// holds the command's own input is always refused.
void PrepareOutputFolder(
    const Arguments& arguments,
    const std::function<bool(const std::filesystem::path&)>& is_earlier_result);

// Refuses an output file that exists, unless --force is given.
void PrepareOutputFile(const Arguments& arguments);

}  // namespace stepbench
