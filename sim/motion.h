#pragma once

#include "core/config/options.h"
#include "core/pose.h"
#include "core/random.h"
#include "scenes/scene.h"
#include "sim/route.h"

namespace stepbench {

struct MountOptions {
  double height_m = 0;
  double pitch_down_deg = 0;
  double roll_deg = 0;
  double yaw_deg = 0;
  double forward_m = 0;
  double sway_m = 0;
  double sway_deg = 0;
  double error_m = 0;
  double error_deg = 0;
  double gravity_error_deg = 0;

  // `height_error` gives the default of `error_m`, as a share of the height.
  void Declare(Options options, double height_error);
};

// How the camera really moves in one trial.
class Trajectory {
 public:
  Trajectory(const MountOptions& mount, MotionOptions motion, const Scene& scene,
             const Random& random);

  [[nodiscard]] int FrameCount() const;
  [[nodiscard]] const Route& route() const { return route_; }
  [[nodiscard]] double Time(int frame) const;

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
  Route route_;
  Terrain terrain_;
  Random jitter_;
  Eigen::Isometry3d believed_mount_;
  Eigen::Isometry3d true_mount_;
  Eigen::Quaterniond gravity_error_;
  double gait_phase_rad_ = 0;
};

}  // namespace stepbench
