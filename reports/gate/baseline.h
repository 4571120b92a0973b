#pragma once

#include <filesystem>

#include "reports/gate/snapshot.h"

namespace stepbench {

// JSON with a line for each figure of each row, so that a diff shows which ones moved.
void SaveBaseline(const std::filesystem::path& file, const Snapshot& snapshot);

[[nodiscard]] GateInput ReadRunOrBaseline(const std::filesystem::path& path);

}  // namespace stepbench
