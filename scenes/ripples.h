#pragma once

#include <array>
#include <cmath>

#include <Eigen/Core>

#include "core/random.h"
#include "core/units.h"

namespace stepbench {

// A smooth random function of the plane, within -1 and 1.
class Ripples {
 public:
  Ripples(Random& random, double shortest_m, double longest_m) {
    for (Eigen::Vector3d& wave : waves_) {
      const double heading = random.Spread(kPi);
      const double rad_per_m = 2 * kPi / random.Uniform(shortest_m, longest_m);
      wave = {rad_per_m * std::cos(heading), rad_per_m * std::sin(heading), random.Spread(kPi)};
    }
  }

  double operator()(double x, double y) const {
    double sum = 0;
    for (const Eigen::Vector3d& wave : waves_) {
      sum += std::sin(wave.dot(Eigen::Vector3d(x, y, 1)));
    }
    return std::tanh(sum / 2.5);
  }

 private:
  std::array<Eigen::Vector3d, 6> waves_;
};

}  // namespace stepbench
