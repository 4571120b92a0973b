#pragma once

#include <string>

#include "core/config/options.h"
#include "core/pose.h"
#include "core/random.h"
#include "scenes/scene.h"

namespace stepbench {

struct MountOptions {
  double height_m = 0;
  double pitch_down_deg = 0;
  double forward_m = 0;
  double sway_m = 0;
  double sway_deg = 0;
  double error_m = 0;
  double error_deg = 0;
  double gravity_error_deg = 0;

  void Declare(Options options);
};

struct MotionOptions {
  std::string path = "approach";
  double speed_mps = 0;
  double turn_deg_per_s = 45;
  double rate_hz = 0;
  double pitch_jitter_deg = 0;
  double roll_jitter_deg = 0;

  void Declare(Options options);

  // How far the path turns the hazard from square on.
  [[nodiscard]] double ApproachAngleDeg(const Random& random) const;
};

// How the camera really moves in one trial. It starts above the origin, and any path that travels
// ends at the hazard, which lies along x.
class Trajectory {
 public:
  Trajectory(const MountOptions& mount, MotionOptions motion, const Scene& scene,
             const Random& random);

  [[nodiscard]] int FrameCount() const;
  [[nodiscard]] double duration_s() const { return duration_s_; }
  [[nodiscard]] double Time(int frame) const;
  [[nodiscard]] double TravelledM(int frame) const { return speed_mps_ * Time(frame); }
  [[nodiscard]] PlanarPose FloorPose(double time_s) const;

  // The base follows the lie of the land.
  [[nodiscard]] Eigen::Isometry3d WorldFromBase(double time_s) const;

  // `after_s` past a frame, with the gait and the shaking that odometry does not see.
  [[nodiscard]] Eigen::Isometry3d WorldFromCamera(int frame, double after_s = 0) const;

  // What the robot believes.
  [[nodiscard]] const Eigen::Isometry3d& believed_mount() const { return believed_mount_; }
  [[nodiscard]] Eigen::Vector3d MeasuredDown(int frame) const;

 private:
  [[nodiscard]] Eigen::Isometry3d Gait(double time_s) const;

  MotionOptions motion_;
  Terrain terrain_;
  Random jitter_;
  Eigen::Isometry3d believed_mount_;
  Eigen::Isometry3d true_mount_;
  Eigen::Quaterniond gravity_error_;
  double speed_mps_ = 0;
  double start_yaw_rad_ = 0;  // The path ends at minus this.
  double duration_s_ = 0;
  double gait_phase_rad_ = 0;
};

}  // namespace stepbench
