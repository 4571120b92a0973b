#include "bench/fit/odometry_fit.h"

#include "bench/fit/least_squares.h"
#include "core/median.h"
#include "core/random.h"
#include "core/units.h"

namespace stepbench {
namespace {

// One move by both accounts.
struct Accounts {
  const TrackedPair* pair;
  PlanarPose told;

  [[nodiscard]] const PlanarPose& seen() const { return pair->seen.move; }
};

std::vector<Accounts> AccountsOf(const FloorMotion& motion, const Playback& playback,
                                 double lag_s) {
  std::vector<Accounts> all;
  for (const TrackedPair& pair : motion.pairs) {
    const auto told = MoveBetween(playback, pair.frames->times_s(), lag_s);
    if (told && !pair.tracks.empty()) {
      all.push_back({&pair, *told});
    }
  }
  return all;
}

double RankedOver(const std::vector<Accounts>& all, double share, const auto& figure) {
  std::vector<double> values(all.size());
  std::ranges::transform(all, values.begin(), figure);
  return RankedValue(values, share);
}

double RobustDeviation(const std::vector<Accounts>& all, const auto& error) {
  return 1.4826 * RankedOver(all, 0.5, [&](const Accounts& one) { return std::abs(error(one)); });
}

// The turn that was seen swings the camera, so that the poses' own error in it stays out.
Eigen::Vector3d Disagreement(const Accounts& one, const OdometryFit& fit) {
  const PlanarPose expected = fit.Expected({one.told.x_m, one.told.y_m, one.seen().yaw_rad}).move;
  return {one.seen().x_m - expected.x_m, one.seen().y_m - expected.y_m,
          one.seen().yaw_rad - fit.turn_scale * one.told.yaw_rad};
}

struct Regression {
  OdometryFit fit;
  double cost = HUGE_VAL;
};

Regression Regress(const std::vector<Accounts>& all) {
  double travel = 0;
  double along = 0;
  double told_squares = 1e-12;
  for (const Accounts& one : all) {
    travel += std::hypot(one.seen().x_m, one.seen().y_m) / all.size();
    along += one.seen().x_m * one.told.x_m;
    told_squares += Square(one.told.x_m);
  }
  const double rough_per_m = along / told_squares;
  const Eigen::Array3d usual(0.05 * travel + 1e-4, 0.05 * travel + 1e-4, Radians(0.4));
  const auto with = [&](const Eigen::VectorXd& x) {
    return OdometryFit{rough_per_m * x[0], 0.1 * x[1], 0.1 * x[2], x[3]};
  };
  const Eigen::Vector4d start(1, 0, 0, 1);
  const Residuals residuals = [&](const Eigen::VectorXd& x) {
    Eigen::VectorXd values(3 * all.size() + 4);
    for (int i = 0; i < std::ssize(all); ++i) {
      values.segment<3>(3 * i) =
          (Disagreement(all[i], with(x)).array() / usual).unaryExpr(&Tempered);
    }
    values.tail<4>() = 0.3 * (x - start);
    return values;
  };
  const Eigen::VectorXd best = LeastSquares(residuals, start);
  constexpr double kTrackingCost = 0.05;  // Less than this tells nothing.
  return {with(best), kTrackingCost + residuals(best).squaredNorm() / all.size()};
}

void AddMisses(const Tilt& tilt, const SeenMove& seen, const TrackedPair& pair,
               std::vector<double>& misses_px) {
  const Eigen::Matrix3d warp = FloorWarp(tilt, seen);
  for (const FloorTrack& track : pair.tracks) {
    misses_px.push_back(pair.frames->camera().fx_px * Miss(warp, track).norm());
  }
}

}  // namespace

SeenMove OdometryFit::Expected(const PlanarPose& move) const {
  const Eigen::Isometry3d base_from_camera = PlanarPose{forward_m, 0, yaw_rad}.Isometry();
  const PlanarPose own =
      PlanarPose::Of(base_from_camera.inverse() * move.Isometry() * base_from_camera);
  return {{per_m * own.x_m, per_m * own.y_m, own.yaw_rad}};
}

// A lag counts only if it explains clearly more than none does, and than others near it do.
OdometryFit FitOdometry(const FloorMotion& motion, const Playback& playback) {
  constexpr double kClearly = 1.15;
  const std::vector<Accounts> unlagged = AccountsOf(motion, playback, 0);
  const auto at = [&](double lag_s) {
    const std::vector<Accounts> all = AccountsOf(motion, playback, lag_s);
    Regression found = 3 * all.size() >= 2 * unlagged.size() ? Regress(all) : Regression();
    found.fit.lag_s = lag_s;
    return found;
  };
  const Regression none = at(0);
  Regression best = none;
  for (const auto& [step_s, steps] :
       {std::pair(0.05, 20), std::pair(0.01, 4), std::pair(0.002, 3)}) {
    const double middle_s = best.fit.lag_s;
    for (int i = -steps; i <= steps; ++i) {
      best = std::ranges::min(best, at(middle_s + i * step_s), {}, &Regression::cost);
    }
  }
  const bool shows_lag = std::min(at(best.fit.lag_s - 0.15).cost, at(best.fit.lag_s + 0.15).cost) >
                         kClearly * best.cost;
  OdometryFit fit = shows_lag && none.cost > kClearly * best.cost ? best.fit : none.fit;
  fit.shows_lag = shows_lag;
  // Poses that are interpolated smooth a turn's start and end, but keep its sum.
  double seen_rad = 0;
  double told_rad = 0;
  for (const Accounts& one : AccountsOf(motion, playback, fit.lag_s)) {
    if (std::abs(one.told.yaw_rad) > Radians(2)) {
      seen_rad += one.seen().yaw_rad * std::copysign(1, one.told.yaw_rad);
      told_rad += std::abs(one.told.yaw_rad);
    }
  }
  double turn_squares = 0;
  for (const Accounts& one : unlagged) {
    turn_squares += Square(one.seen().yaw_rad);
  }
  fit.shows_forward = turn_squares > Square(Radians(10));
  if (!fit.shows_forward) {
    fit.forward_m = 0;
    fit.turn_scale = 1;
  } else if (fit.lag_s != 0 && told_rad > 0) {
    fit.turn_scale = seen_rad / told_rad;
  }
  return fit;
}

Misses MissesOf(const FloorMotion& motion, const OdometryFit& fit, const Playback& playback) {
  std::vector<double> misses_px = {0};
  std::vector<double> motions_px = {0};
  for (const auto& [pair, told] : AccountsOf(motion, playback, fit.lag_s)) {
    AddMisses(motion.tilt, fit.Expected(told), *pair, misses_px);
    AddMisses(motion.tilt, {}, *pair, motions_px);
  }
  return {Median(misses_px), RankedValue(misses_px, 0.9), cv::mean(misses_px)[0],
          cv::mean(motions_px)[0]};
}

MotionErrors ErrorsOf(const FloorMotion& motion, const OdometryFit& fit, const Playback& playback) {
  const std::vector<Accounts> all = AccountsOf(motion, playback, fit.lag_s);
  const auto travel_m = [](const Accounts& one) { return std::hypot(one.told.x_m, one.told.y_m); };
  const double usual_m = std::max(1e-4, RankedOver(all, 0.9, travel_m) / 2);
  std::vector<Accounts> driving = all;
  std::erase_if(driving, [&](const Accounts& one) { return travel_m(one) < usual_m; });
  const MotionErrors errors{
      RobustDeviation(driving.empty() ? all : driving,
                      [&](const Accounts& one) {
                        return Disagreement(one, fit).x() / fit.per_m /
                               std::max(usual_m, travel_m(one));
                      }),
      RobustDeviation(all,
                      [&](const Accounts& one) { return Disagreement(one, fit).y() / fit.per_m; }),
      RobustDeviation(all,
                      [](const Accounts& one) { return one.seen().yaw_rad - one.told.yaw_rad; }),
      {RobustDeviation(all,
                       [](const Accounts& one) { return one.pair->seen.shake.pitch_down_rad; }),
       RobustDeviation(all, [](const Accounts& one) { return one.pair->seen.shake.roll_rad; })}};

  Random random(0, Use::kTuning);
  std::vector<double> misses_px;
  for (int draw = 0; draw < 8; ++draw) {
    for (const auto& [pair, told] : all) {
      SeenMove wrong = pair->seen;
      wrong.move.x_m += fit.per_m * told.x_m * errors.slip * random.Normal();
      wrong.move.y_m += fit.per_m * errors.side_slip_m * random.Normal();
      wrong.move.yaw_rad += errors.yaw_rad * random.Normal();
      wrong.shake.pitch_down_rad += errors.shake.pitch_down_rad * random.Normal();
      wrong.shake.roll_rad += errors.shake.roll_rad * random.Normal();
      AddMisses(motion.tilt, wrong, *pair, misses_px);
    }
  }
  const double scale = std::min(1.5, MissesOf(motion, fit, playback).median_px / Median(misses_px));
  return {scale * errors.slip,
          scale * errors.side_slip_m,
          scale * errors.yaw_rad,
          {scale * errors.shake.pitch_down_rad, scale * errors.shake.roll_rad}};
}

}  // namespace stepbench
