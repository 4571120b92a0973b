#include "bench/play/marks.h"

#include <ranges>
#include <utility>

#include <fmt/format.h>
#include <opencv2/imgproc.hpp>

namespace stepbench {
namespace {

constexpr std::size_t kMostMarks = 500'000;
constexpr float kFarthestMarkM = 100;

// A camera that looks steeply down, or to one side, sees some of the floor behind it.
bool IsBehind(const Eigen::Vector2f& mark, const Eigen::Isometry3d& base_from_camera) {
  if (mark.x() > std::min(0.0, base_from_camera.translation().x()) - 0.05) {
    return false;
  }
  const Eigen::Vector3d seen = base_from_camera.inverse() * Eigen::Vector3d(mark.x(), mark.y(), 0);
  return seen.head<2>().norm() > 2 * seen.z();
}

// Each way. The middles of large cells could pass on both sides of a corridor.
int PartsOfCell(const KeepOutGrid& grid) { return std::max(1, cvCeil(grid.cell_m / 0.101)); }

// Empty if they make sense.
std::string FaultOfMarks(const Detection& detection, const Calibration& calibration) {
  const KeepOutGrid& grid = detection.grid;
  if (!grid.cells.empty() &&
      !(grid.cell_m > 0 && grid.cell_m <= 1 && grid.origin_m.norm() < 10 * kFarthestMarkM)) {
    return fmt::format(
        "gave a grid with cells of {} m from ({}, {}), but lengths are in metres, and a cell is "
        "above 0 and at "
        "most 1",
        grid.cell_m, grid.origin_m.x(), grid.origin_m.y());
  }
  const std::size_t cells = grid.cells.empty() ? 0 : cv::countNonZero(grid.cells);
  const std::size_t count = detection.points_in_base.size() +
                            (cells == 0 ? 0 : cells * PartsOfCell(grid) * PartsOfCell(grid));
  if (count > kMostMarks) {
    return fmt::format("marked {} points, but may mark {}. Thin them to a grid", count, kMostMarks);
  }
  for (const Eigen::Vector2f& mark : detection.points_in_base) {
    const char* fault =
        !mark.allFinite()                  ? "is not finite. Leave out pixels without depth"
        : !(mark.norm() <= kFarthestMarkM) ? "is over 100 m away. Points are in metres"
        : IsBehind(mark, calibration.base_from_camera)
            ? "is behind the robot. Points are in the base's axes: x ahead, y to the left"
            : nullptr;
    if (fault != nullptr) {
      return fmt::format("marked the point ({}, {}), which {}", mark.x(), mark.y(), fault);
    }
  }
  return "";
}

// A rolling map rightly remembers what is behind, so such cells are only left out.
void AddCells(const KeepOutGrid& grid, const Calibration& calibration, Marks& marks) {
  std::vector<cv::Point> cells;
  cv::findNonZero(grid.cells, cells);
  const int parts = PartsOfCell(grid);
  for (const cv::Point cell : cells) {
    for (int part = 0; part < parts * parts; ++part) {
      const cv::Point fine = cell * parts + cv::Point(part % parts, part / parts);
      const Eigen::Vector2f mark =
          (grid.origin_m + grid.cell_m / parts * Eigen::Vector2d(fine.x + 0.5, fine.y + 0.5))
              .cast<float>();
      if (mark.norm() <= kFarthestMarkM && !IsBehind(mark, calibration.base_from_camera)) {
        marks.push_back(mark);
      }
    }
  }
}

cv::Mat1b DrawMarks(const Marks& marks, const Calibration& calibration) {
  const Intrinsics& camera = calibration.camera;
  const Eigen::Isometry3d camera_from_base = calibration.base_from_camera.inverse();
  const int radius_px = 1 + camera.width_px / 300;
  cv::Mat1b score = cv::Mat1b::zeros(camera.Size());
  for (const Eigen::Vector2f& mark : marks) {
    if (const Eigen::Vector3d p = camera_from_base * Eigen::Vector3d(mark.x(), mark.y(), 0);
        p.head<2>().norm() < 2 * p.z()) {
      const Eigen::Vector2d pixel = camera.Project(p);
      cv::circle(score, cv::Point2d(pixel.x(), pixel.y()), radius_px, 255, cv::FILLED);
    }
  }
  return score;
}

}  // namespace

void SettleMarks(const Calibration& calibration, Prediction& prediction) {
  Detection& detection = prediction.detection;
  if (const std::string fault = FaultOfMarks(detection, calibration); !fault.empty()) {
    prediction = Prediction::Failed(calibration.camera.Size(), fault + ".");
    return;
  }
  if (!detection.grid.cells.empty()) {
    AddCells(std::exchange(detection.grid, {}), calibration, detection.points_in_base);
  }
  detection.score = DrawMarks(detection.points_in_base, calibration);
}

// With depth, a pixel marks what it sees; but past a drop, where its ray leaves the floor's level.
// Without, only the lowest pixel of a column is known to stand on the floor.
Marks MarksOfMask(const cv::Mat1b& score, const DepthImage* depth, const Calibration& calibration) {
  const auto rays = RaysOf(calibration.camera);
  const Eigen::Isometry3f base_from_camera = calibration.base_from_camera.cast<float>();
  const bool has_depth = depth != nullptr && depth->counts.size() == score.size();
  std::vector<cv::Point> pixels;
  cv::findNonZero(score >= kPositiveScore, pixels);
  std::vector<bool> has_foot(score.cols);
  Marks marks;
  for (const cv::Point pixel : pixels | std::views::reverse) {
    const Eigen::Vector3f ray = base_from_camera.linear() * (*rays)(pixel.y, pixel.x);
    float depth_m = ray.z() < 0 ? base_from_camera(2, 3) / -ray.z() : kFarthestMarkM;
    if (has_depth && depth->counts(pixel) > 0) {
      depth_m = std::min(depth_m, static_cast<float>(depth->counts(pixel) / depth->counts_per_m));
    } else if (has_foot[pixel.x]) {
      continue;
    }
    has_foot[pixel.x] = true;
    if (depth_m < kFarthestMarkM) {
      marks.emplace_back((base_from_camera.translation() + depth_m * ray).head<2>());
    }
  }
  return marks;
}

}  // namespace stepbench
