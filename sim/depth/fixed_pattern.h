#pragma once

#include <opencv2/core.hpp>

namespace stepbench {

// The error that one particular sensor makes in every frame, over the part of its image where that
// has been measured.
struct FixedPattern {
  cv::Mat1f error;    // In inverse depth. It fades out towards the part that is unknown,
  cv::Mat1f unknown;  // as this rises from 0 to 1.

  // A file holds 0 where it is unknown, and elsewhere 32768 + 200,000 m times the error.
  [[nodiscard]] static cv::Mat1w Counts(const cv::Mat1f& error, const cv::Mat1b& known);
  [[nodiscard]] static FixedPattern Of(const cv::Mat1w& counts);

  [[nodiscard]] FixedPattern Resized(cv::Size size) const;
};

}  // namespace stepbench
