#pragma once

// One rule holds for every output: only what stepbench wrote, as it wrote it, is ever replaced or
// removed, and never an input. Whatever would break it is refused before the work begins.

#include <filesystem>

#include "bench/output/inputs.h"
#include "bench/stepbench.h"

namespace stepbench {

struct OutputOptions {
  std::filesystem::path path;
  bool force = false;  // Replace earlier results.
  Inputs inputs;
};

// What a call reads. Whatever its settings name counts too.
struct Reads {
  SettingsChoice settings;
  std::vector<std::filesystem::path> files;
  std::vector<std::filesystem::path> results;  // Of other calls. None may lie in the output.
};

[[nodiscard]] OutputOptions OutputOf(const Destination& destination, const Reads& reads);

}  // namespace stepbench
