#pragma once

#include <filesystem>
#include <vector>

#include "core/config/options.h"
#include "scenes/material.h"

namespace stepbench {

// The files in a folder, or near its top, that are named as maps. They are sorted.
[[nodiscard]] std::vector<std::filesystem::path> FloorMapFiles(const std::filesystem::path& folder);

// The floors that a user brings: one picture, or a folder of materials whose maps are named as
// ambientCG and Poly Haven name them.
class OwnFloors {
 public:
  // Reads the files. Throws InputError if they make no floor.
  void Declare(Options options);

  // Trials take them in turn, with the gloss of `built_in` unless they have a map of roughness.
  // If there are none, it returns `built_in`.
  [[nodiscard]] Material InPlaceOf(const Material& built_in, int trial) const;

 private:
  std::vector<Material> floors_;
};

}  // namespace stepbench
