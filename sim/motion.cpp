#include "sim/motion.h"

#include <cmath>

#include "core/units.h"

namespace stepbench {

void MountOptions::Declare(Options options) {
  options.Number("mount_height_m", height_m, {0.01, 3}, "Height of the camera above the floor");
  options.Number("pitch_down_deg", pitch_down_deg, {-45, 90}, "Tilt; negative looks up");
  sway_m = std::min(sway_m, height_m / 10);
  options.Number("sway_m", sway_m, {0, 0.5}, "Trials differ in height by up to this, and know it");
  options.Number("sway_deg", sway_deg, {0, 20}, "The same for pitch and roll");
  if (sway_m > height_m / 2) {
    options.Refuse("sway_m", "must be at most half of the mount's height. Set it lower.");
  }
}

void MotionOptions::Declare(Options options) {
  options.Choice("path", path, {"approach", "still"},
                 "Drive up to the hazard on a gentle arc, or take one frame");
  options.Number("speed_mps", speed_mps, {0.01, 10}, "Speed over the ground");
  options.Number("rate_hz", rate_hz, {0.5, 120}, "Frames a second");
  options.Number("pitch_jitter_deg", pitch_jitter_deg, {0, 5},
                 "Deviation of the change in pitch from frame to frame, unseen by odometry");
}

Trajectory::Trajectory(const MountOptions& mount, MotionOptions motion, Terrain terrain,
                       bool variation, const Random& random)
    : motion_(std::move(motion)), terrain_(std::move(terrain)), jitter_(random.Fork("jitter")) {
  Random draws = random.Fork("trajectory");
  const auto spread = [&](double limit) { return variation ? draws.Spread(limit) : 0; };
  const double height_m = mount.height_m + spread(mount.sway_m);
  const double pitch_deg = mount.pitch_down_deg + spread(mount.sway_deg);
  base_from_camera_ = BaseFromCamera(height_m, Radians(pitch_deg), Radians(spread(mount.sway_deg)));
  curvature_per_m_ = spread(0.15);
  if (!variation) {
    motion_.pitch_jitter_deg = 0;
  }
}

PlanarPose Trajectory::FloorPose(double time_s) const {
  const double travel_m = motion_.speed_mps * time_s;
  const double yaw = curvature_per_m_ * travel_m;
  const double chord_m = yaw == 0 ? travel_m : 2 * std::sin(yaw / 2) / curvature_per_m_;
  return {.x_m = chord_m * std::cos(yaw / 2), .y_m = chord_m * std::sin(yaw / 2), .yaw_rad = yaw};
}

Eigen::Isometry3d Trajectory::WorldFromBase(int frame) const {
  const PlanarPose pose = FloorPose(Time(frame));
  const Eigen::Vector2d position(pose.x_m, pose.y_m);
  const Eigen::Vector3d up = terrain_.Normal(position);
  const Eigen::Vector3d left = up.cross(pose.Isometry().linear().col(0)).normalized();
  Eigen::Isometry3d world_from_base(
      Eigen::Translation3d(pose.x_m, pose.y_m, terrain_.Height(position)));
  world_from_base.linear() << left.cross(up), left, up;
  return world_from_base;
}

Eigen::Isometry3d Trajectory::WorldFromCamera(int frame) const {
  // Frames are independent, so the change between two of them is sqrt(2) times as wide as one.
  const double pitch_deg =
      motion_.pitch_jitter_deg / std::numbers::sqrt2 * jitter_.Fork(frame).Normal();
  return WorldFromBase(frame) * Eigen::AngleAxisd(Radians(pitch_deg), Eigen::Vector3d::UnitY()) *
         base_from_camera_;
}

}  // namespace stepbench
