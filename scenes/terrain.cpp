#include "scenes/terrain.h"

#include <algorithm>
#include <cmath>

namespace stepbench {

double Terrain::Height(const Eigen::Vector2d& p) const {
  constexpr double kCrownM = 1.5;
  return slope.dot(p) +
         swell_m * (std::sin(wave_rad_per_m.dot(p) + phase_rad) - std::sin(phase_rad)) -
         camber * (std::hypot(p.y(), kCrownM) - kCrownM) +
         ramp_slope * std::clamp(ramp_foot.signedDistance(p), 0.0, ramp_length_m);
}

Eigen::Vector3d Terrain::Normal(const Eigen::Vector2d& p) const {
  constexpr double kWheelbaseM = 0.16;
  const auto rise = [&](const Eigen::Vector2d& along) {
    return Height(p + kWheelbaseM / 2 * along) - Height(p - kWheelbaseM / 2 * along);
  };
  return Eigen::Vector3d(-rise({1, 0}), -rise({0, 1}), kWheelbaseM).normalized();
}

}  // namespace stepbench
