#include "sim/odometry.h"

#include "core/units.h"

namespace stepbench {

void OdometryOptions::Declare(Options options) {
  options.Number("wheel_scale_error", scale_error, {0, 0.5}, "Share of travel, fixed for a trial");
  options.Number("wheel_slip", slip, {0, 1}, "Share of travel, new in each frame");
  options.Number("side_slip_m", side_slip_m, {0, 0.1}, "Sideways, in each frame of a move");
  options.Number("gyro_bias_deg_per_s", gyro_bias_deg_per_s, {0, 20}, "Fixed for a trial");
  options.Number("yaw_noise_deg", yaw_noise_deg, {0, 10}, "Error of each frame's turn");
  options.Number("odometry_lag_s", lag_s, {-1, 1}, "A frame gets the pose of this long before it");
  options.Number("clock_jitter_s", clock_jitter_s, {0, 0.5}, "Deviation of each frame's lag");
}

std::vector<PlanarPose> MeasureOdometry(const std::vector<PlanarPose>& true_poses, double period_s,
                                        const OdometryOptions& options, Random random) {
  const double scale = 1 + options.scale_error * random.Normal();
  const double bias_rad = Radians(options.gyro_bias_deg_per_s) * period_s * random.Normal();
  std::vector<PlanarPose> believed = {true_poses.front().Quantised()};
  Eigen::Isometry3d odom_from_base = true_poses.front().Isometry();
  for (std::size_t i = 1; i < true_poses.size(); ++i) {
    PlanarPose move =
        PlanarPose::Of(true_poses[i - 1].Isometry().inverse() * true_poses[i].Isometry());
    const bool moves = std::hypot(move.x_m, move.y_m, move.yaw_rad) > 1e-9;
    const double stretch = scale * (1 + options.slip * random.Normal());
    move.x_m *= stretch;
    move.y_m = stretch * move.y_m + (moves ? options.side_slip_m : 0) * random.Normal();
    move.yaw_rad += bias_rad + Radians(options.yaw_noise_deg) * random.Normal();
    odom_from_base = odom_from_base * move.Isometry();
    believed.push_back(PlanarPose::Of(odom_from_base).Quantised());
  }
  return believed;
}

}  // namespace stepbench
