#include "detectors/parallax/alignment.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include <Eigen/Cholesky>

#include "core/units.h"
#include "detectors/parallax/pair_fit.h"

namespace stepbench {
namespace {

using enum PairFit::Unknown;
using Unknowns = PairFit::Unknowns;

constexpr double kYawDeviationRad = Radians(0.15);
constexpr double kGainDeviation = 0.2;
constexpr double kLearningRate = 0.4;
constexpr int kNearestSteps = 4;
constexpr int kJointSteps = 5;
constexpr double kOvershoot =
    1.2;  // Noise in the gradients and robust weights both shorten a step.

struct PairEstimate {
  PairFit fit;
  Unknowns value;
  Unknowns prior;
  Unknowns deviation;
};

PairEstimate StartEstimate(PairFit fit, const AlignmentPriors& priors, Lean usual,
                           const ViewPair& pair) {
  const Lean lean = pair.earlier->lean;
  const Move& odometry = pair.odometry;
  const double lean_rad = Radians(priors.lean_deg);
  const double travel_m = priors.travel_share * odometry.ahead_m;
  return {.fit = std::move(fit),
          .value = Unknowns(usual.pitch_rad, usual.roll_rad, lean.pitch_rad, lean.roll_rad,
                            pair.move.yaw_rad, pair.move.right_m, pair.move.ahead_m, 1),
          .prior = Unknowns(usual.pitch_rad, usual.roll_rad, usual.pitch_rad, usual.roll_rad,
                            odometry.yaw_rad, odometry.right_m, odometry.ahead_m, 1),
          .deviation = Unknowns(lean_rad, lean_rad, lean_rad, lean_rad, kYawDeviationRad,
                                travel_m / 4, travel_m, kGainDeviation)};
}

// A jolt moves the image by more than the floor's grain, and descent would not find its way back.
double SearchPitch(const PairEstimate& estimate) {
  constexpr int kSteps = 6;
  constexpr double kPull = 0.001;  // Toward the usual lean, which wins when the images say nothing.
  double best_rad = 0;
  double least = std::numeric_limits<double>::infinity();
  for (int step = -kSteps; step <= kSteps; ++step) {
    Unknowns x = estimate.value;
    x[kPitch] += 3 * estimate.deviation[kPitch] * step / kSteps;
    const double cost = estimate.fit.MeanError(x) * (1 + kPull * step * step);
    if (cost < least) {
      least = cost;
      best_rad = x[kPitch];
    }
  }
  return best_rad;
}

// One step of Gauss and Newton in the unknowns of all the pairs.
void Descend(std::span<PairEstimate> estimates) {
  constexpr int kShared = kEarlierPitch;
  const auto place = [](std::size_t pair, int unknown) {
    return unknown + (unknown < kShared ? 0 : (kUnknownCount - kShared) * static_cast<int>(pair));
  };
  const int count = place(estimates.size(), kShared);
  Eigen::MatrixXd hessian = Eigen::MatrixXd::Zero(count, count);
  Eigen::VectorXd gradient = Eigen::VectorXd::Zero(count);
  for (std::size_t pair = 0; pair < estimates.size(); ++pair) {
    auto& [fit, value, prior, deviation] = estimates[pair];
    const PairFit::NormalEquations own = fit.Linearise(value);
    for (int i = 0; i < kUnknownCount; ++i) {
      const double stiffness = i < kShared && pair > 0 ? 0 : 1 / Square(deviation[i]);
      gradient[place(pair, i)] += own.gradient[i] + stiffness * (value[i] - prior[i]);
      hessian(place(pair, i), place(pair, i)) += stiffness;
      for (int j = 0; j < kUnknownCount; ++j) {
        hessian(place(pair, i), place(pair, j)) += own.hessian(i, j);
      }
    }
  }
  const Eigen::VectorXd step = hessian.ldlt().solve(gradient);
  for (std::size_t pair = 0; pair < estimates.size() && step.allFinite(); ++pair) {
    for (int i = 0; i < kUnknownCount; ++i) {
      estimates[pair].value[i] -= kOvershoot * step[place(pair, i)];
    }
  }
}

// The nearest view is the easiest, and what it shows of the last move holds for the others too.
void Solve(std::span<PairEstimate> estimates) {
  PairEstimate& nearest = estimates.front();
  const Unknowns start = nearest.value;
  nearest.value[kPitch] = SearchPitch(nearest);
  for (int i = 0; i < kNearestSteps; ++i) {
    Descend(estimates.first(1));
  }
  for (PairEstimate& older : estimates.subspan(1)) {
    older.value += nearest.value - start;
  }
  for (int i = 0; i < kJointSteps; ++i) {
    Descend(estimates);
  }
}

}  // namespace

double AlignViews(const LevelCamera& camera, const AlignmentPriors& priors,
                  const cv::Mat1f& expected, LightView& present, std::span<ViewPair> pairs) {
  const cv::Mat1f level = WarpToLevel(camera, present.light, LightFromRay(camera, {}));
  const Lean usual = pairs.front().earlier->usual_lean;
  std::vector<PairEstimate> estimates;
  for (const ViewPair& pair : pairs) {
    estimates.push_back(StartEstimate(PairFit(camera, level, expected, pair), priors, usual, pair));
  }
  Solve(estimates);

  for (std::size_t i = 0; i < pairs.size(); ++i) {
    const Unknowns& x = estimates[i].value;
    present.lean = {x[kPitch], x[kRoll]};
    pairs[i].earlier->lean = {x[kEarlierPitch], x[kEarlierRoll]};
    pairs[i].move = {.right_m = x[kRight], .ahead_m = std::max(0.0, x[kAhead]), .yaw_rad = x[kYaw]};
  }
  present.usual_lean = {std::lerp(usual.pitch_rad, present.lean.pitch_rad, kLearningRate),
                        std::lerp(usual.roll_rad, present.lean.roll_rad, kLearningRate)};
  present.map_from_camera =
      pairs.front().earlier->map_from_camera * pairs.front().move.EarlierFromPresent();
  return estimates.front().fit.noise_grey();
}

}  // namespace stepbench
