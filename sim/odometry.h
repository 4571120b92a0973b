#pragma once

#include <vector>

#include "core/config/options.h"
#include "core/pose.h"
#include "core/random.h"

namespace stepbench {

// Wheel encoders for travel and a gyroscope for heading. Each figure is a standard deviation.
struct OdometryOptions {
  double scale_error = 0;
  double slip = 0;
  double side_slip_m = 0;
  double gyro_bias_deg_per_s = 0;
  double yaw_noise_deg = 0;
  double lag_s = 0;  // Not random: each frame is stamped with the pose of this long before.
  double clock_jitter_s = 0;

  void Declare(Options options);
};

// What the robot believes of true poses that are `period_s` apart. It drifts from the first.
[[nodiscard]] std::vector<PlanarPose> MeasureOdometry(const std::vector<PlanarPose>& true_poses,
                                                      double period_s,
                                                      const OdometryOptions& options,
                                                      Random random);

}  // namespace stepbench
