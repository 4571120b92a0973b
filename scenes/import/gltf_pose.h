#pragma once

struct aiScene;

namespace stepbench {

// Bakes into a glTF's vertices what a viewer applies as it draws: the morph targets' default
// weights, the skins' joints and KHR_texture_transform.
void BakeGltfPose(const aiScene& scene);

}  // namespace stepbench
