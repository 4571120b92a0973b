#pragma once

#include <cstdint>
#include <vector>

#include "core/packed_image.h"
#include "reports/record.h"
#include "sim/truth.h"

namespace stepbench {

// The hazard's stretches in one frame, in little enough memory to keep until the control has been
// played. On a distant frame they are those beyond the scored range.
class Stretches {
 public:
  explicit Stretches(const FrameTruth& truth);

  // Fills `stretches` and `stretches_found`.
  void Count(const cv::Mat1b& score, FrameRecord& record) const;

 private:
  struct Run {
    cv::Rect pixels;  // Part of one row, within `box_`.
    std::uint16_t stretch;
  };

  cv::Rect box_;
  PackedImage counted_;  // Where in `box_` a positive may find something.
  std::vector<Run> runs_;
};

}  // namespace stepbench
