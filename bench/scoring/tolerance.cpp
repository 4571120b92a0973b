#include "bench/scoring/tolerance.h"

#include <cmath>

#include <opencv2/imgproc.hpp>

namespace stepbench {

double TolerancePx(cv::Size image) { return 0.0075 * std::hypot(image.width, image.height); }

cv::Mat1b ToleranceDisc(cv::Size image) {
  const double radius_px = TolerancePx(image);
  const int reach = static_cast<int>(radius_px + 1e-9);
  cv::Mat1b disc(2 * reach + 1, 2 * reach + 1);
  for (int row = 0; row < disc.rows; ++row) {
    for (int col = 0; col < disc.cols; ++col) {
      disc(row, col) = std::hypot(row - reach, col - reach) <= radius_px + 1e-9 ? 1 : 0;
    }
  }
  return disc;
}

cv::Rect Around(const cv::Mat1b& mask, const cv::Mat& kernel) {
  const cv::Rect box = cv::boundingRect(mask);
  const cv::Rect image({}, mask.size());
  return box.empty() ? box : (box + kernel.size() * 2 - cv::Point(kernel.size())) & image;
}

cv::Mat1b Dilated(const cv::Mat1b& mask, const cv::Mat& kernel, cv::Point anchor) {
  cv::Mat1b grown = cv::Mat1b::zeros(mask.size());
  if (const cv::Rect box = Around(mask, kernel); !box.empty()) {
    cv::dilate(mask(box), grown(box), kernel, anchor);
  }
  return grown;
}

}  // namespace stepbench
