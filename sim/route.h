#pragma once

#include <string>
#include <vector>

#include "core/config/options.h"
#include "core/pose.h"
#include "core/random.h"

namespace stepbench {

inline constexpr double kUsualRunS = 1.1;  // Between two turns of stop-and-turn.

struct MotionOptions {
  std::string path = "approach";
  double speed_mps = 0;
  double speed_variation = 0;
  double turn_deg_per_s = 45;
  double turn_deg = 10;
  double rate_hz = 0;
  int frames = 0;
  double pitch_jitter_deg = 0;
  double roll_jitter_deg = 0;

  void Declare(Options options);

  // How far the path turns the hazard from square on.
  [[nodiscard]] double ApproachAngleDeg(const Random& random) const;
};

// Where the base is on the floor at each instant. The camera starts above the origin, and any path
// that travels ends at the hazard, which lies along x.
class Route {
 public:
  struct Course {
    double distance_m = 0;
    double camera_forward_m = 0;
    bool varied = true;
  };
  Route(const MotionOptions& motion, const Course& course, Random random);

  [[nodiscard]] double duration_s() const { return duration_s_; }
  [[nodiscard]] PlanarPose PoseAt(double time_s) const;
  [[nodiscard]] double TravelledM(double time_s) const;

 private:
  // A time for which both wheels keep their speeds, so that the path is an arc.
  struct Leg {
    double start_s = 0;
    double start_m = 0;
    PlanarPose from;
    double speed_mps = 0;
    double turn_rad_per_s = 0;

    [[nodiscard]] PlanarPose PoseAt(double steady_s) const;
  };
  struct Surge {
    double share = 0;
    double rad_per_s = 1;
    double phase_rad = 0;
  };

  void Add(double duration_s, double speed_mps, double turn_rad);
  void StopAndTurn(const MotionOptions& motion, const Course& course, Random& random);
  // How long a robot that held its speeds would have taken to get as far.
  [[nodiscard]] double SteadyTime(double time_s) const;
  [[nodiscard]] const Leg& LegAt(double steady_s) const;

  std::vector<Leg> legs_;
  Leg end_;
  std::array<Surge, 2> surges_;
  double duration_s_ = 0;
};

}  // namespace stepbench
