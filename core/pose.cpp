#include "core/pose.h"

#include <cmath>

#include "core/units.h"

namespace stepbench {

Eigen::Isometry3d PlanarPose::Isometry() const {
  return Eigen::Translation3d(x_m, y_m, 0) * Eigen::AngleAxisd(yaw_rad, Eigen::Vector3d::UnitZ());
}

PlanarPose PlanarPose::Of(const Eigen::Isometry3d& odom_from_base) {
  return {.x_m = odom_from_base.translation().x(),
          .y_m = odom_from_base.translation().y(),
          .yaw_rad = std::atan2(odom_from_base(1, 0), odom_from_base(0, 0))};
}

PlanarPose PlanarPose::Quantised() const {
  const auto round = [](double value) { return std::round(value * 1e6) / 1e6; };
  return {.x_m = round(x_m), .y_m = round(y_m), .yaw_rad = round(WrapAngle(yaw_rad))};
}

Eigen::Isometry3d BaseFromCamera(double height_m, double pitch_down_rad, double roll_rad,
                                 double yaw_rad) {
  const Eigen::Matrix3d base_from_level_camera{{0, 0, 1}, {-1, 0, 0}, {0, -1, 0}};
  Eigen::Isometry3d base_from_camera(Eigen::Translation3d(0, 0, height_m));
  base_from_camera.linear() = Eigen::AngleAxisd(yaw_rad, Eigen::Vector3d::UnitZ()).matrix() *
                              Eigen::AngleAxisd(pitch_down_rad, Eigen::Vector3d::UnitY()) *
                              base_from_level_camera *
                              Eigen::AngleAxisd(roll_rad, Eigen::Vector3d::UnitZ());
  return base_from_camera;
}

std::optional<Eigen::Vector3d> FloorPointInBase(const Eigen::Isometry3d& base_from_camera,
                                                const Eigen::Vector3d& ray_in_camera) {
  const Eigen::Vector3d ray_in_base = base_from_camera.linear() * ray_in_camera;
  if (ray_in_base.z() >= 0) {
    return std::nullopt;
  }
  const Eigen::Vector3d& origin = base_from_camera.translation();
  return origin - origin.z() / ray_in_base.z() * ray_in_base;
}

double WrapAngle(double angle_rad) { return std::remainder(angle_rad, 2 * kPi); }

}  // namespace stepbench
