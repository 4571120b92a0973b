#pragma once

#include <filesystem>
#include <vector>

#include "bench/observer.h"
#include "bench/training/scene_source.h"
#include "detectors/patch_cnn/network.h"

namespace stepbench {

// The patches of each scene.
using PatchSet = std::vector<std::vector<LabelledPatch>>;

// Patches that serve every variant: 64 px wide, with every input plane, in 16 bits. Each class's
// count is spread evenly over the scenes that show it.
[[nodiscard]] PatchSet MineMasterPatches(const SceneSource& scenes, const PaperMining& options,
                                         bool ransac, Random random, Observer& observer);

void SaveMasterPatches(const std::filesystem::path& path, const PatchSet& masters);
[[nodiscard]] PatchSet LoadMasterPatches(const std::filesystem::path& path);

// What one network sees of them.
[[nodiscard]] PatchSet NarrowPatches(PatchSet masters, const Architecture& architecture);

}  // namespace stepbench
