#pragma once

#include <cmath>

#include <Eigen/Core>

namespace stepbench {

// A gentle slope with a long swell on it. Its height at the origin is 0.
struct Terrain {
  Eigen::Vector2d slope = Eigen::Vector2d::Zero();
  Eigen::Vector2d wave_rad_per_m = Eigen::Vector2d::Zero();
  double swell_m = 0;
  double phase_rad = 0;

  [[nodiscard]] double Height(const Eigen::Vector2d& p) const {
    return slope.dot(p) +
           swell_m * (std::sin(wave_rad_per_m.dot(p) + phase_rad) - std::sin(phase_rad));
  }

  [[nodiscard]] Eigen::Vector3d Normal(const Eigen::Vector2d& p) const {
    const Eigen::Vector2d gradient =
        slope + swell_m * std::cos(wave_rad_per_m.dot(p) + phase_rad) * wave_rad_per_m;
    return Eigen::Vector3d(-gradient.x(), -gradient.y(), 1).normalized();
  }
};

}  // namespace stepbench
