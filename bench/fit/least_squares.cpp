#include "bench/fit/least_squares.h"

#include <unsupported/Eigen/LevenbergMarquardt>

namespace stepbench {
namespace {

// In the form that Eigen asks for.
struct Problem : Eigen::DenseFunctor<double> {
  Problem(const Residuals& of, const Eigen::VectorXd& start)
      : DenseFunctor(static_cast<int>(start.size()), static_cast<int>(of(start).size())),
        residuals(of) {}

  int operator()(const Eigen::VectorXd& x, Eigen::VectorXd& values) const {
    values = residuals(x);
    return 0;
  }

  int df(const Eigen::VectorXd& x, Eigen::MatrixXd& jacobian) const {  // NOLINT(*-naming)
    constexpr double kStep = 1e-4;
    const Eigen::VectorXd here = residuals(x);
    for (int i = 0; i < x.size(); ++i) {
      jacobian.col(i) = (residuals(x + kStep * Eigen::VectorXd::Unit(x.size(), i)) - here) / kStep;
    }
    return 0;
  }

  const Residuals& residuals;
};

}  // namespace

Eigen::VectorXd LeastSquares(const Residuals& residuals, Eigen::VectorXd start) {
  Problem problem(residuals, start);
  Eigen::LevenbergMarquardt solver(problem);
  solver.setFtol(1e-4);
  solver.setFactor(1);
  solver.setMaxfev(60);
  solver.minimize(start);
  return start;
}

}  // namespace stepbench
