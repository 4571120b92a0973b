#pragma once

#include "scenes/import/model.h"

namespace stepbench {

// The extension, in lower case.
[[nodiscard]] std::string FormatOf(const std::filesystem::path& file);

// Reads `source` through Assimp. It is the options' file, or a conversion of it.
[[nodiscard]] Model ReadModelFile(const ModelOptions& options, const std::filesystem::path& source);

}  // namespace stepbench
