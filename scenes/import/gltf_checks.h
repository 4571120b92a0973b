#pragma once

#include <filesystem>

namespace stepbench {

// Assimp passes in silence over parts of glTF that change a model's shape or colours. This refuses
// them by name. `source` is the .gltf or .glb, and `shown` the file that the user named.
void RefuseUnreadGltf(const std::filesystem::path& source, const std::filesystem::path& shown);

}  // namespace stepbench
