#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "scenes/material.h"

namespace stepbench {

// A texture at every power-of-two size, with linear red, green and blue packed in 11, 11 and 10
// bits from the lowest up. Each row ends by repeating its first texel, so a texel and the one to
// its right can be loaded together.
struct TexturePyramid {
  static constexpr std::array<int, 3> kShifts = {0, 11, 22};
  static constexpr std::array<int, 3> kMaxima = {2047, 2047, 1023};

  // The smallest level is first. Those below side s hold (s * s - 1) / 3 + s - 1 texels, and this
  // mask divides by 3, so vector code needs no table.
  static constexpr int kThird = 0x55555555;
  static constexpr int FirstTexel(int side) { return ((side * side - 1) & kThird) + side - 1; }

  int log2_side = 0;
  std::vector<std::int32_t> texels;
};

// Made once for each texture, and shared. It is null if the texture is.
[[nodiscard]] std::shared_ptr<const TexturePyramid> PyramidOf(
    const std::shared_ptr<const Texture>& texture);

}  // namespace stepbench
