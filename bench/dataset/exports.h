#pragma once

#include <filesystem>

#include "sim/staged_trial.h"

namespace stepbench {

// Files for other tools, which a dataset holds only on request.
struct Exports {
  bool normals = false;
  bool flow = false;
  bool cloud = false;
};

// Writes them under `sequence`/truth/.
void WriteExports(StagedTrial& trial, const Exports& exports,
                  const std::filesystem::path& sequence);

}  // namespace stepbench
