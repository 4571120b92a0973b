#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "scenes/material.h"

namespace stepbench {

// A texture at every power-of-two size, with linear red, green and blue packed in 11, 11 and 10
// bits from the lowest up. Each texel is stored with the one below it, and each row ends by
// repeating its first column, so the four texels of a bilinear tap are neighbours in memory.
struct TexturePyramid {
  static constexpr std::array<int, 3> kShifts = {0, 11, 22};
  static constexpr std::array<int, 3> kMaxima = {2047, 2047, 1023};

  // The smallest level is first. Those below side s hold (s * s - 1) / 3 + s - 1 pairs, and this
  // mask divides by 3, so vector code needs no table.
  static constexpr int kThird = 0x55555555;
  static constexpr int FirstPair(int side) { return ((side * side - 1) & kThird) + side - 1; }

  int log2_side = 0;
  std::vector<std::int32_t> texels;
};

// Made once for each texture, and shared.
[[nodiscard]] std::shared_ptr<const TexturePyramid> PyramidOf(
    const std::shared_ptr<const Texture>& texture);

}  // namespace stepbench
