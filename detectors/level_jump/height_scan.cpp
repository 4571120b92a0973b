#include "detectors/level_jump/height_scan.h"

#include <algorithm>
#include <cstdint>
#include <limits>
#include <vector>

#include <opencv2/imgproc.hpp>

#include "detectors/common/point_cloud.h"

namespace stepbench {
namespace {

// A cell needs depth in half of its pixels.
cv::Mat1f CellDepths(const DepthImage& depth, int cell_px) {
  cv::Mat1f depth_m(depth.counts.rows / cell_px, depth.counts.cols / cell_px);
  const int width = depth_m.cols * cell_px;
  std::vector<float> inverses(width);
  std::vector<float> valid(width);
  for (int row = 0; row < depth_m.rows; ++row) {
    std::ranges::fill(inverses, 0.0F);
    std::ranges::fill(valid, 0.0F);
    for (int line = 0; line < cell_px; ++line) {
      const std::uint16_t* counts = depth.counts[row * cell_px + line];
      for (int x = 0; x < width; ++x) {
        const int present = std::min<int>(counts[x], 1);
        inverses[x] += static_cast<float>(present) / static_cast<float>(counts[x] + 1 - present);
        valid[x] += static_cast<float>(present);
      }
    }
    for (int col = 0; col < depth_m.cols; ++col) {
      float sum = 0;
      float count = 0;
      for (int x = col * cell_px; x < (col + 1) * cell_px; ++x) {
        sum += inverses[x];
        count += valid[x];
      }
      depth_m(row, col) = 2 * count >= static_cast<float>(cell_px * cell_px)
                              ? count / (sum * static_cast<float>(depth.counts_per_m))
                              : std::numeric_limits<float>::quiet_NaN();
    }
  }
  return depth_m;
}

HeightScan Transposed(const HeightScan& scan) {
  HeightScan turned = scan;
  turned.height_m = cv::Mat1f(cv::Mat(scan.height_m.t()));
  turned.depth_m = cv::Mat1f(cv::Mat(scan.depth_m.t()));
  turned.sought = cv::Mat1b(cv::Mat(scan.sought.t()));
  turned.transposed = true;
  return turned;
}

}  // namespace

cv::Point2f HeightScan::Pixel(cv::Point2f point) const {
  const cv::Point2f cell = transposed ? cv::Point2f(point.y, point.x) : point;
  const cv::Point2f half(0.5F, 0.5F);
  return (cell + half) * cell_px - half;
}

Eigen::Vector3d HeightScan::Ray(cv::Point2f point) const {
  const cv::Point2f pixel = Pixel(point);
  return camera.Ray({pixel.x, pixel.y});
}

std::array<HeightScan, 2> ScanHeights(const Frame& frame, const Calibration& calibration,
                                      const Zone& zone, double focal_cells) {
  const DepthImage& depth = frame.depth.value();
  const int cell_px = std::clamp(cvRound(depth.camera.fy_px / focal_cells), 1,
                                 std::min(depth.counts.rows, depth.counts.cols));
  HeightScan scan{.depth_m = CellDepths(depth, cell_px),
                  .cell_px = cell_px,
                  .camera = depth.camera,
                  .down_in_camera = frame.down_in_camera.normalized(),
                  .camera_height_m = calibration.base_from_camera.translation().z()};
  scan.height_m.create(scan.depth_m.size());
  scan.sought.create(scan.depth_m.size());

  const auto rays = RaysOf(depth.camera);
  const Eigen::Vector3f down = scan.down_in_camera.cast<float>();
  const Eigen::Vector3f ahead = AheadInCamera(calibration);
  for (int row = 0; row < scan.depth_m.rows; ++row) {
    for (int col = 0; col < scan.depth_m.cols; ++col) {
      const Eigen::Vector3f point = scan.depth_m(row, col) / 2 *
                                    ((*rays)(row * cell_px, col * cell_px) +
                                     (*rays)((row + 1) * cell_px - 1, (col + 1) * cell_px - 1));
      const float below_m = down.dot(point);
      scan.height_m(row, col) = static_cast<float>(scan.camera_height_m) - below_m;
      scan.sought(row, col) =
          below_m > 0 && ahead.dot(point) < kRangeMargin * zone.range_m[1] ? 255 : 0;
    }
  }
  cv::dilate(scan.sought, scan.sought, cv::Mat1b::ones(5, 5));
  return {scan, Transposed(scan)};
}

}  // namespace stepbench
