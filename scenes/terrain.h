#pragma once

#include <Eigen/Geometry>

namespace stepbench {

// The lie of the land, in the world. Its height at the origin is 0.
struct Terrain {
  Eigen::Vector2d slope = Eigen::Vector2d::Zero();

  // A long wave.
  Eigen::Vector2d wave_rad_per_m = Eigen::Vector2d::Zero();
  double swell_m = 0;
  double phase_rad = 0;

  // The fall to either side of a rounded crown along x.
  double camber = 0;

  // A slope that starts at a line, and levels out after `ramp_length_m`.
  Eigen::Hyperplane<double, 2> ramp_foot{Eigen::Vector2d::UnitX(), 0};
  double ramp_length_m = 0;
  double ramp_slope = 0;

  [[nodiscard]] double Height(const Eigen::Vector2d& p) const;

  // Of the plane on which a small robot at `p` rests.
  [[nodiscard]] Eigen::Vector3d Normal(const Eigen::Vector2d& p) const;
};

}  // namespace stepbench
