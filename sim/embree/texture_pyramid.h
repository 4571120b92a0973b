#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "scenes/material.h"

namespace stepbench {

// A texture at every power-of-two size, with linear red, green and blue packed in 11, 11 and 10
// bits from the lowest up. The level of side s starts at texel s * s, so vector code needs no
// table.
struct TexturePyramid {
  static constexpr std::array<int, 3> kShifts = {0, 11, 22};
  static constexpr std::array<int, 3> kMaxima = {2047, 2047, 1023};

  int log2_side = 0;
  std::vector<std::int32_t> texels;
};

// Made once for each texture, and shared.
[[nodiscard]] std::shared_ptr<const TexturePyramid> PyramidOf(
    const std::shared_ptr<const Texture>& texture);

}  // namespace stepbench
