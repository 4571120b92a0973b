#pragma once

#include <vector>

#include <opencv2/core.hpp>

#include "detectors/level_jump/jump_filter.h"

namespace stepbench {

// A straight piece of an edge across one strip.
struct EdgeLink {
  int strip = 0;
  int place = 0;  // Along the scan lines, at the middle of the strip.
  int lean = 0;   // How far the place moves over the strip.

  // The place on the strip's `line`th line.
  [[nodiscard]] int PlaceOn(int line) const {
    return place + ((lean * (2 * line + 1 - kStripLines) + kStripLines) >> 4);
  }

  // The point `offset` cells along the scan from the link, `lines` from the middle of the strip.
  [[nodiscard]] cv::Point2f PointAt(float offset, float lines = 0) const {
    return {static_cast<float>(place) + offset + static_cast<float>(lean) * lines / kStripLines,
            static_cast<float>(strip * kStripLines) + (kStripLines - 1) / 2.0F + lines};
  }
};
static_assert(2 * kStripLines == 1 << 4, "PlaceOn divides by a shift, which rounds down");

struct EdgeChain {
  std::vector<EdgeLink> links;  // In consecutive strips.
  float gain = 0;
};

// The smooth curves, within 45 degrees of square to the scan lines, along which the jumps add up to
// more than noise would. They are only candidates: the foot of a wall is among them.
[[nodiscard]] std::vector<EdgeChain> SearchEdges(const FilledScan& scan, const JumpField& field);

}  // namespace stepbench
