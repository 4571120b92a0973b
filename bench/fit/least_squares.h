#pragma once

#include <functional>

#include <Eigen/Core>

namespace stepbench {

using Residuals = std::function<Eigen::VectorXd(const Eigen::VectorXd&)>;

// The point near `start` at which the residuals' squares sum to least. Its numbers should be of
// the order of 1.
[[nodiscard]] Eigen::VectorXd LeastSquares(const Residuals& residuals, Eigen::VectorXd start);

// A residual whose square is Cauchy's loss, so that an outlier counts for little.
[[nodiscard]] inline double Tempered(double residual) {
  return std::copysign(std::sqrt(std::log1p(residual * residual)), residual);
}

}  // namespace stepbench
