#include "detectors/ipm_mrf/warp_misfits.h"

#include <algorithm>
#include <utility>

#include <opencv2/imgproc.hpp>

namespace stepbench {
namespace {

// From the top down to the last row that differs. Under its foot, a wall changes nothing.
cv::Range ChangedRows(const cv::Mat2f& before, const cv::Mat2f& after) {
  int rows = after.rows;
  while (rows > 0 && !before.empty() &&
         std::equal(after[rows - 1], after[rows - 1] + after.cols, before[rows - 1])) {
    --rows;
  }
  return {0, rows};
}

}  // namespace

WarpMisfits::WarpMisfits(const WarpOptions& options, Calibration calibration, cv::Rect roi,
                         const PosedImage& earlier, const PosedImage& present)
    : options_(options),
      calibration_(std::move(calibration)),
      roi_(roi),
      earlier_base_from_base_(earlier.odom_from_base.Isometry().inverse() *
                              present.odom_from_base.Isometry()),
      earlier_(earlier.grey),
      present_(present.grey(roi)),
      predicted_(roi.size()) {}

cv::Mat1b WarpMisfits::Under(PlanarWorld world) {
  const EarlierPixels source = TraceBack(calibration_, roi_, earlier_base_from_base_, world);
  if (const cv::Range rows = ChangedRows(positions_, source.position); !rows.empty()) {
    cv::remap(earlier_, predicted_.rowRange(rows), source.position.rowRange(rows), cv::noArray(),
              cv::INTER_CUBIC);
  }
  positions_ = source.position;
  // The warp magnifies, so a blur before it would leave the two images unequally sharp.
  cv::Mat1b seen = present_.clone();
  predicted_.copyTo(seen, source.valid);
  cv::Mat1f difference;
  cv::subtract(seen, present_, difference, cv::noArray(), CV_32F);
  cv::GaussianBlur(difference, difference, {}, options_.blur_px);
  return (cv::abs(difference) > options_.difference_threshold) & source.valid;
}

}  // namespace stepbench
