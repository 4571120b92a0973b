#pragma once

#include <cstdint>
#include <vector>

#include "core/packed_image.h"
#include "reports/records/record.h"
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

  // The score within `box_`, without the marks that are of the backdrop and not of the hazard.
  [[nodiscard]] cv::Mat1b MarksOfHazard(const cv::Mat1b& score, const cv::Mat1b& disc) const;

  cv::Rect box_;
  PackedImage backdrop_;  // Within `box_`, as are the next.
  PackedImage past_lip_;  // The backdrop within the tolerance of a lip, if there is any.
  std::vector<Run> runs_;
};

}  // namespace stepbench
