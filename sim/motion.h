#pragma once

#include <string>

#include "core/options.h"
#include "core/pose.h"
#include "core/random.h"
#include "scenes/terrain.h"

namespace stepbench {

struct MountOptions {
  double height_m = 0;
  double pitch_down_deg = 0;
  double sway_m = 0;
  double sway_deg = 0;

  void Declare(Options options);
};

struct MotionOptions {
  std::string path = "approach";
  double speed_mps = 0;
  double rate_hz = 0;
  double pitch_jitter_deg = 0;

  void Declare(Options options);
};

// How the camera really moves in one trial. It starts above the origin, facing along x.
class Trajectory {
 public:
  // Without `variation`, the path is straight and the camera is exactly where its mount says.
  Trajectory(const MountOptions& mount, MotionOptions motion, Terrain terrain, bool variation,
             const Random& random);

  [[nodiscard]] double Time(int frame) const { return frame / motion_.rate_hz; }
  [[nodiscard]] PlanarPose FloorPose(double time_s) const;

  // The base follows the lie of the land.
  [[nodiscard]] Eigen::Isometry3d WorldFromBase(int frame) const;

  // With the shaking of the chassis, which odometry does not see.
  [[nodiscard]] Eigen::Isometry3d WorldFromCamera(int frame) const;

  [[nodiscard]] const Eigen::Isometry3d& base_from_camera() const { return base_from_camera_; }

 private:
  MotionOptions motion_;
  Terrain terrain_;
  Random jitter_;
  Eigen::Isometry3d base_from_camera_;
  double curvature_per_m_ = 0;
};

}  // namespace stepbench
