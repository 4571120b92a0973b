#include "detectors/common/obstacle_distance.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "core/median.h"

namespace stepbench {
namespace {

constexpr double kNoFloorM = std::numeric_limits<double>::infinity();

}  // namespace

double FloorAheadM(const Calibration& calibration, const Eigen::Vector2d& pixel) {
  const auto point = FloorPointInBase(calibration.base_from_camera, calibration.camera.Ray(pixel));
  return point ? point->x() - calibration.base_from_camera.translation().x() : kNoFloorM;
}

std::optional<double> ObstacleDistanceM(const Calibration& calibration, const cv::Mat1b& obstacle,
                                        cv::Point origin, int median_columns) {
  // Distances are filtered rather than rows, which is the same until the camera rolls.
  std::vector<double> ahead_m(obstacle.cols, kNoFloorM);
  for (int col = 0; col < obstacle.cols; ++col) {
    for (int row = obstacle.rows - 1; row >= 0; --row) {
      if (obstacle(row, col) != 0) {
        ahead_m[col] = FloorAheadM(calibration, {origin.x + col, origin.y + row + 0.5});
        break;
      }
    }
  }

  double nearest_m = kNoFloorM;
  std::vector<double> window(std::min(median_columns, obstacle.cols));
  for (std::size_t first = 0; !window.empty() && first + window.size() <= ahead_m.size(); ++first) {
    std::copy_n(ahead_m.begin() + first, window.size(), window.begin());
    nearest_m = std::min(nearest_m, Median(window));
  }
  return std::isfinite(nearest_m) ? std::optional(nearest_m) : std::nullopt;
}

}  // namespace stepbench
