#include "sim/route.h"

#include <cmath>

#include "core/units.h"

namespace stepbench {
namespace {

double Sinc(double x) { return x == 0 ? 1 : std::sin(x) / x; }

}  // namespace

void MotionOptions::Declare(Options options) {
  options.Choice(
      "path", path,
      {"approach", "straight", "oblique", "curved", "stop-and-turn", "walk", "turn", "still"},
      "How the camera comes to the hazard");
  options.Number("speed_mps", speed_mps, {0.01, 10}, "Mean speed over the ground");
  options.Number("speed_variation", speed_variation, {0, 0.8},
                 "It rises and falls by up to this share, over a second or two");
  options.Number("turn_deg_per_s", turn_deg_per_s, {1, 720}, "Speed of a turn on the spot");
  options.Number("turn_deg", turn_deg, {0, 35}, "How far to each side stop-and-turn usually aims");
  options.Number("rate_hz", rate_hz, {0.5, 120}, "Frames a second");
  options.Integer("frames", frames, {0, 20000}, "If set, a trial ends after so many frames");
  options.Number("pitch_jitter_deg", pitch_jitter_deg, {0, 5},
                 "Deviation of the change in pitch from frame to frame, unseen by odometry");
  options.Number("roll_jitter_deg", roll_jitter_deg, {0, 5}, "The same for roll");
}

double MotionOptions::ApproachAngleDeg(const Random& random) const {
  return path == "oblique" ? 40 * random.Fork("oblique").Sign() : 0;
}

Route::Route(const MotionOptions& motion, const Course& course, Random random) {
  const std::string& path = motion.path;
  const double side = random.Sign();
  double yaw_deg = path == "approach" && course.varied ? random.Spread(5) : 0;
  if (path == "turn" || path == "curved") {
    yaw_deg = side * (path == "turn" ? 60 : 25);
  }
  // Such a robot is as likely to be in a turn at the start as at any other time.
  const double turning_s = 2 * motion.turn_deg / motion.turn_deg_per_s;
  if (Random start = random.Fork("start"); path == "stop-and-turn" && course.varied &&
                                           start.Chance(turning_s / (turning_s + kUsualRunS))) {
    yaw_deg = side * start.Uniform(0, 2 * motion.turn_deg);
  }
  const double yaw_rad = Radians(yaw_deg);
  end_.from = {-course.camera_forward_m * std::cos(yaw_rad),
               -course.camera_forward_m * std::sin(yaw_rad), yaw_rad};
  if (path == "stop-and-turn") {
    StopAndTurn(motion, course, random);
  } else if (path == "turn") {
    Add(120 / motion.turn_deg_per_s, 0, -2 * yaw_rad);
  } else if (path != "still") {
    Add(course.distance_m / Sinc(yaw_rad) / motion.speed_mps, motion.speed_mps, -2 * yaw_rad);
  }

  Random surges = random.Fork("surges");
  surges_ = {
      Surge{0.7 * motion.speed_variation, 2 * kPi / surges.Uniform(1.5, 3), surges.Spread(kPi)},
      Surge{0.3 * motion.speed_variation, 2 * kPi / surges.Uniform(0.7, 1.2), surges.Spread(kPi)}};
  for (int step = 0; step < 100; ++step) {  // This converges, since the speed never doubles.
    duration_s_ += end_.start_s - SteadyTime(duration_s_);
  }
}

void Route::Add(double duration_s, double speed_mps, double turn_rad) {
  end_.speed_mps = speed_mps;
  end_.turn_rad_per_s = turn_rad / duration_s;
  legs_.push_back(end_);
  end_ = {end_.start_s + duration_s, end_.start_m + speed_mps * duration_s,
          end_.PoseAt(end_.start_s + duration_s)};
}

// Short runs, each aimed a little to one side of the goal and then to the other.
void Route::StopAndTurn(const MotionOptions& motion, const Course& course, Random& random) {
  constexpr double kLongestRunM = 0.6;
  constexpr double kLookAheadM = 1.5;
  const double goal_m = course.distance_m - course.camera_forward_m;
  if (const double yaw_rad = end_.from.yaw_rad; yaw_rad != 0) {
    Add(std::abs(yaw_rad) / Radians(motion.turn_deg_per_s), 0, -yaw_rad);
  }
  for (double side = random.Sign();; side = -side) {
    const double run_m =
        std::clamp(motion.speed_mps * kUsualRunS * random.Uniform(0.55, 1.45), 0.02, kLongestRunM);
    const double left_m = (goal_m - end_.from.x_m) / std::cos(end_.from.yaw_rad);
    Add(std::min(run_m, left_m) / motion.speed_mps, motion.speed_mps, 0);
    if (left_m <= run_m) {
      return;
    }
    Add(random.Uniform(0.05, 0.3), 0, 0);
    const double ahead_m = std::clamp(course.distance_m - end_.from.x_m, 0.3, kLookAheadM);
    const double turn_rad = std::atan2(-end_.from.y_m, ahead_m) +
                            side * Radians(motion.turn_deg * random.Uniform(0.5, 1.5)) -
                            end_.from.yaw_rad;
    Add(std::abs(turn_rad) / Radians(motion.turn_deg_per_s) + 1e-3, 0, turn_rad);
  }
}

double Route::SteadyTime(double time_s) const {
  double steady_s = time_s;
  for (const auto& [share, rad_per_s, phase_rad] : surges_) {
    steady_s +=
        share / rad_per_s * (std::sin(rad_per_s * time_s + phase_rad) - std::sin(phase_rad));
  }
  return steady_s;
}

// The first and the last go on beyond the route's ends.
const Route::Leg& Route::LegAt(double steady_s) const {
  return legs_.empty() ? end_
                       : *std::prev(std::ranges::upper_bound(legs_.begin() + 1, legs_.end(),
                                                             steady_s, {}, &Leg::start_s));
}

PlanarPose Route::Leg::PoseAt(double steady_s) const {
  const double turn_rad = turn_rad_per_s * (steady_s - start_s);
  const double chord_m = speed_mps * (steady_s - start_s) * Sinc(turn_rad / 2);
  return {.x_m = from.x_m + chord_m * std::cos(from.yaw_rad + turn_rad / 2),
          .y_m = from.y_m + chord_m * std::sin(from.yaw_rad + turn_rad / 2),
          .yaw_rad = from.yaw_rad + turn_rad};
}

PlanarPose Route::PoseAt(double time_s) const {
  const double steady_s = SteadyTime(time_s);
  return LegAt(steady_s).PoseAt(steady_s);
}

double Route::TravelledM(double time_s) const {
  const double steady_s = SteadyTime(time_s);
  const Leg& leg = LegAt(steady_s);
  return leg.start_m + leg.speed_mps * (steady_s - leg.start_s);
}

}  // namespace stepbench
