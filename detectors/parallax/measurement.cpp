#include "detectors/parallax/measurement.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "core/median.h"

namespace stepbench {
namespace {

constexpr int kMedianColumns = 13;
constexpr double kAboutAsNear = 1.25;  // Parts within this ratio of distances are one obstacle.

// The lowest one, and infinitely far if there is none.
Obstacle ObstacleInColumn(const LevelCamera& camera, const cv::Mat1f& nearness, int col) {
  int row = nearness.rows - 1;
  while (row > camera.horizon_row() && nearness(row, col) == 0) {
    --row;
  }
  if (row == camera.horizon_row()) {
    return {.ahead_m = std::numeric_limits<double>::infinity()};
  }
  const double at_foot = nearness(row, col);
  double height_share = 0;
  for (; row >= 0 && nearness(row, col) * kAboutAsNear > at_foot; --row) {
    height_share =
        std::max(height_share, 1 - (row - camera.horizon_row()) / double{nearness(row, col)});
  }
  return {camera.AheadM(at_foot), camera.height_m() * height_share};
}

}  // namespace

std::optional<Obstacle> NearestObstacle(const LevelCamera& camera, const cv::Mat1f& nearness) {
  std::vector<Obstacle> columns;
  std::vector<double> ahead_m;
  for (int col = 0; col < nearness.cols; ++col) {
    columns.push_back(ObstacleInColumn(camera, nearness, col));
    ahead_m.push_back(columns.back().ahead_m);
  }
  double nearest_m = std::numeric_limits<double>::infinity();
  for (auto first = ahead_m.begin(); ahead_m.end() - first >= kMedianColumns; ++first) {
    nearest_m = std::min(nearest_m, Median(std::vector(first, first + kMedianColumns)));
  }
  if (std::isinf(nearest_m)) {
    return std::nullopt;
  }
  std::vector<double> heights_m;
  for (const Obstacle& column : columns) {
    if (column.ahead_m <= kAboutAsNear * nearest_m) {
      heights_m.push_back(column.height_m);
    }
  }
  return Obstacle{nearest_m, Median(heights_m)};
}

}  // namespace stepbench
