#include "detectors/common/adam.h"

#include <cmath>

#include "core/units.h"

namespace stepbench {

void Adam::Update(std::vector<float>& weights, const std::vector<float>& gradient, double rate,
                  double weight_decay) {
  constexpr double kBeta1 = 0.9;
  constexpr double kBeta2 = 0.999;
  constexpr double kEpsilon = 1e-8;
  // Unused weights decay towards denormal numbers, on which some processors are very slow.
  constexpr double kNegligible = 1e-15;
  mean.resize(weights.size());
  mean_square.resize(weights.size());
  ++updates;
  const double step = rate / (1 - std::pow(kBeta1, updates));
  const double unbias = 1 / (1 - std::pow(kBeta2, updates));
  for (std::size_t i = 0; i < weights.size(); ++i) {
    const double slope = gradient[i] + weight_decay * weights[i];
    mean[i] = kBeta1 * mean[i] + (1 - kBeta1) * slope;
    mean_square[i] = kBeta2 * mean_square[i] + (1 - kBeta2) * Square(slope);
    const double moved =
        weights[i] - step * mean[i] / (std::sqrt(unbias * mean_square[i]) + kEpsilon);
    weights[i] = std::abs(moved) < kNegligible ? 0 : moved;
  }
}

}  // namespace stepbench
