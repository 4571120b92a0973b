#include "sim/depth/fixed_pattern.h"

#include <opencv2/imgproc.hpp>

namespace stepbench {
namespace {

constexpr double kZeroCount = 32768;
constexpr double kCountsPerError = 200'000;

}  // namespace

cv::Mat1w FixedPattern::Counts(const cv::Mat1f& error, const cv::Mat1b& known) {
  cv::Mat1w counts;
  error.convertTo(counts, CV_16U, kCountsPerError, kZeroCount);
  counts = cv::min(cv::max(counts, 1), 65534);
  return counts.setTo(0, ~known);
}

FixedPattern FixedPattern::Of(const cv::Mat1w& counts) {
  constexpr double kFadeShare = 0.01;  // Of the image's width.
  cv::Mat1f known;
  cv::distanceTransform(counts > 0, known, cv::DIST_L2, 3);
  known = cv::min(known / (kFadeShare * counts.cols), 1);
  cv::Mat1f error;
  counts.convertTo(error, CV_32F, 1 / kCountsPerError, -kZeroCount / kCountsPerError);
  return {error.mul(known), 1 - known};
}

FixedPattern FixedPattern::Resized(cv::Size size) const {
  FixedPattern resized;
  cv::resize(error, resized.error, size);
  cv::resize(unknown, resized.unknown, size);
  return resized;
}

}  // namespace stepbench
