#pragma once

// One rule holds for every output: only what stepbench wrote, as it wrote it, is ever replaced or
// removed, and never an input. Whatever would break it is refused before the work begins.

#include <filesystem>

#include "bench/output/inputs.h"

namespace stepbench {

struct OutputOptions {
  std::filesystem::path path;
  bool force = false;  // Replace earlier results.
  Inputs inputs;
};

}  // namespace stepbench
