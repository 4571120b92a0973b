#pragma once

#include "scenes/import/model.h"

namespace stepbench {

// Has Blender export the file as glTF, and reads that.
[[nodiscard]] Model ReadBlendFile(const ModelOptions& options);

}  // namespace stepbench
