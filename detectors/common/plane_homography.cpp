#include "detectors/common/plane_homography.h"

#include <algorithm>
#include <cmath>
#include <span>

#include "detectors/common/ray_transfer.h"

namespace stepbench {
namespace {

// Beyond the corners of the image, a lens polynomial can fold rays back into it.
double WidestRaySquared(const Intrinsics& camera) {
  double widest = 0;
  for (const int row : {0, camera.height_px}) {
    for (const int col : {0, camera.width_px}) {
      widest = std::max(widest, camera.Ray({col, row}).head<2>().squaredNorm());
    }
  }
  return widest;
}

// From points at depth 1 to pixels.
void ProjectThroughLens(const Intrinsics& camera, cv::Mat2f& points) {
  for (cv::Vec2f& point : std::span(points[0], points.total())) {
    if (point[0] != kUnseenPx) {
      const Eigen::Vector2f pixel = camera.Project({point[0], point[1], 1}).cast<float>();
      point = {pixel.x(), pixel.y()};
    }
  }
}

}  // namespace

Eigen::Matrix3d PlaneHomography(const Eigen::Isometry3d& b_from_a,
                                const Eigen::Hyperplane<double, 3>& plane_in_a) {
  return b_from_a.linear() -
         b_from_a.translation() * plane_in_a.normal().transpose() / plane_in_a.offset();
}

EarlierPixels TraceBack(const Calibration& calibration, cv::Rect region,
                        const Eigen::Isometry3d& earlier_base_from_base, PlanarWorld world) {
  if (region.empty()) {
    return {};
  }
  const Eigen::Isometry3d& base_from_camera = calibration.base_from_camera;
  const Eigen::Isometry3d earlier_from_camera =
      base_from_camera.inverse() * earlier_base_from_base * base_from_camera;
  const Eigen::Vector3d ahead = base_from_camera.linear().row(0);
  const Eigen::Vector3d up = base_from_camera.linear().row(2);
  const double height_m = base_from_camera.translation().z();
  const Intrinsics& camera = calibration.camera;
  const RayTransfer transfer{
      .up = up,
      .past_foot = std::isinf(world.wall_ahead_m)
                       ? up
                       : Eigen::Vector3d(height_m * ahead + world.wall_ahead_m * up),
      .via_floor = PlaneHomography(earlier_from_camera, {up, height_m}),
      .via_wall = PlaneHomography(earlier_from_camera, {-ahead, world.wall_ahead_m}),
      .widest_squared = WidestRaySquared(camera),
      .pinhole = camera.Distorted() ? Intrinsics{.fx_px = 1, .fy_px = 1} : camera};
  EarlierPixels earlier{.position = TransferRays(transfer, *RaysOf(camera), region)};
  if (camera.Distorted()) {
    ProjectThroughLens(camera, earlier.position);
  }
  cv::inRange(earlier.position, cv::Scalar(0, 0),
              cv::Scalar(camera.width_px - 1, camera.height_px - 1), earlier.valid);
  return earlier;
}

}  // namespace stepbench
