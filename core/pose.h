#pragma once

#include <optional>

#include <Eigen/Geometry>

namespace stepbench {

// A robot's pose on the floor. Its base has x forward, y left and z up, with z = 0 on the floor.
struct PlanarPose {
  double x_m = 0;
  double y_m = 0;
  double yaw_rad = 0;

  [[nodiscard]] Eigen::Isometry3d Isometry() const;
  [[nodiscard]] static PlanarPose Of(const Eigen::Isometry3d& odom_from_base);

  // Rounded to a micrometre and a microradian, which a text file holds exactly.
  [[nodiscard]] PlanarPose Quantised() const;

  bool operator==(const PlanarPose&) const = default;
};

// The pose of a camera above the origin of the base. It looks forward, or `yaw_rad` to the left.
[[nodiscard]] Eigen::Isometry3d BaseFromCamera(double height_m, double pitch_down_rad,
                                               double roll_rad = 0, double yaw_rad = 0);

// Where a ray from the camera meets the floor; nothing at or above the horizon.
[[nodiscard]] std::optional<Eigen::Vector3d> FloorPointInBase(
    const Eigen::Isometry3d& base_from_camera, const Eigen::Vector3d& ray_in_camera);

// The same angle in [-pi, pi].
[[nodiscard]] double WrapAngle(double angle_rad);

}  // namespace stepbench
