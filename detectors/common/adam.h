#pragma once

#include <vector>

namespace stepbench {

// Kingma and Ba's method for one array of weights, with the L2 penalty added to the gradient.
struct Adam {
  std::vector<double> mean;
  std::vector<double> mean_square;
  int updates = 0;

  void Update(std::vector<float>& weights, const std::vector<float>& gradient, double rate,
              double weight_decay);
};

}  // namespace stepbench
