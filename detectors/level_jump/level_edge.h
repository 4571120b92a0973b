#pragma once

#include <cstdint>
#include <vector>

#include "detectors/level_jump/cross_section.h"

namespace stepbench {

// A stretch of a chain that has passed every test of a step's shape.
struct LevelEdge {
  const HeightScan* scan = nullptr;
  std::vector<CrossSection> sections;
  float height_m = 0;
  float height_stddev_m = 0;
  float near_level_m = 0;
  float deviations = 0;  // How far its jump stands out of the noise.
};

// Rises and drops are marked apart, since the two edges of a sill may lie cell to cell.
[[nodiscard]] inline std::uint8_t MarkOf(float height_m) { return height_m > 0 ? 1 : 2; }

// The steps along a chain, leaving out links that lie on the frame's `marked` pixels. Faint ones,
// from half of the rule's deviations, are included, since they may show that others are bands.
[[nodiscard]] std::vector<LevelEdge> JudgeChain(const HeightScan& scan, const JumpField& field,
                                                const EdgeChain& chain, const JumpRule& rule,
                                                const cv::Mat1b& marked);

}  // namespace stepbench
