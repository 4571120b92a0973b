#include "detectors/common/plane_homography.h"

#include <algorithm>
#include <cmath>

namespace stepbench {
namespace {

// Finds the pixel that sees a ray, if there is one.
class ImageProjector {
 public:
  explicit ImageProjector(const Intrinsics& camera)
      : camera_(camera), distorted_(camera.Distorted()) {
    for (const int row : {0, camera.height_px}) {
      for (const int col : {0, camera.width_px}) {
        widest_squared_ = std::max(widest_squared_, camera.Ray({col, row}).head<2>().squaredNorm());
      }
    }
  }

  [[nodiscard]] bool Project(const Eigen::Vector3d& ray, cv::Vec2f& pixel) const {
    const Eigen::Vector2d p = ray.head<2>() * (1 / ray.z());
    // Beyond the corners of the image, a lens polynomial can fold rays back into it.
    if (ray.z() <= 0 || p.squaredNorm() > widest_squared_) {
      return false;
    }
    const Eigen::Vector2d at = distorted_ ? camera_.Project(ray)
                                          : Eigen::Vector2d(camera_.fx_px * p.x() + camera_.cx_px,
                                                            camera_.fy_px * p.y() + camera_.cy_px);
    pixel = cv::Vec2f(at.x(), at.y());
    return at.x() >= 0 && at.x() <= camera_.width_px - 1 && at.y() >= 0 &&
           at.y() <= camera_.height_px - 1;
  }

 private:
  Intrinsics camera_;
  bool distorted_;
  double widest_squared_ = 0;
};

}  // namespace

Eigen::Matrix3d PlaneHomography(const Eigen::Isometry3d& b_from_a,
                                const Eigen::Hyperplane<double, 3>& plane_in_a) {
  return b_from_a.linear() -
         b_from_a.translation() * plane_in_a.normal().transpose() / plane_in_a.offset();
}

EarlierPixels TraceBack(const Calibration& calibration, cv::Rect region,
                        const Eigen::Isometry3d& earlier_base_from_base, PlanarWorld world) {
  const Eigen::Isometry3d& base_from_camera = calibration.base_from_camera;
  const Eigen::Isometry3d earlier_from_camera =
      base_from_camera.inverse() * earlier_base_from_base * base_from_camera;
  const Eigen::Vector3d ahead = base_from_camera.linear().row(0);
  const Eigen::Vector3d up = base_from_camera.linear().row(2);
  const double height_m = base_from_camera.translation().z();
  const Eigen::Matrix3d via_floor = PlaneHomography(earlier_from_camera, {up, height_m});
  const Eigen::Matrix3d via_wall =
      PlaneHomography(earlier_from_camera, {-ahead, world.wall_ahead_m});

  const auto rays = RaysOf(calibration.camera);
  const ImageProjector projector(calibration.camera);
  EarlierPixels earlier{.position = cv::Mat2f(region.size(), cv::Vec2f()),
                        .valid = cv::Mat1b(region.size(), 0)};
  for (int row = 0; row < region.height; ++row) {
    for (int col = 0; col < region.width; ++col) {
      const Eigen::Vector3d ray = (*rays)(region.y + row, region.x + col).cast<double>();
      const double descent = -up.dot(ray);
      if (descent <= 0) {
        continue;
      }
      const bool meets_wall = height_m * ahead.dot(ray) > world.wall_ahead_m * descent;
      if (projector.Project((meets_wall ? via_wall : via_floor) * ray,
                            earlier.position(row, col))) {
        earlier.valid(row, col) = 255;
      }
    }
  }
  return earlier;
}

}  // namespace stepbench
