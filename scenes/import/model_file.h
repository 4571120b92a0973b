#pragma once

#include "scenes/import/model.h"

namespace stepbench {

// Reads `source` through Assimp. It is the options' file, or a conversion of it.
[[nodiscard]] Model ReadModelFile(const ModelOptions& options, const std::filesystem::path& source);

}  // namespace stepbench
