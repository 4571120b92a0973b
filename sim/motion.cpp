#include "sim/motion.h"

#include <cmath>

#include "core/units.h"

namespace stepbench {
namespace {

Eigen::Quaterniond TurnDeg(double degrees, int axis) {
  return Eigen::Quaterniond(Eigen::AngleAxisd(Radians(degrees), Eigen::Vector3d::Unit(axis)));
}

// A tilt with independent errors about two axes.
Eigen::Quaterniond RandomTilt(double first_deg, int first_axis, double second_deg, int second_axis,
                              Random random) {
  const Eigen::Quaterniond first = TurnDeg(first_deg * random.Normal(), first_axis);
  return first * TurnDeg(second_deg * random.Normal(), second_axis);
}

}  // namespace

void MountOptions::Declare(Options options, double height_error) {
  options.Number("mount_height_m", height_m, {0.01, 3}, "Height of the camera above the floor");
  options.Number("pitch_down_deg", pitch_down_deg, {-45, 90}, "Tilt; negative looks up");
  options.Number("roll_deg", roll_deg, {-45, 45}, "Turn about its axis; positive dips its right");
  options.Number("yaw_deg", yaw_deg, {-60, 60}, "Turn from straight ahead; positive looks left");
  options.Number("mount_forward_m", forward_m, {-1, 1},
                 "How far it is ahead of the turning centre");
  sway_m = std::min(sway_m, height_m / 10);
  options.Number("sway_m", sway_m, {0, height_m / 2},
                 "Trials differ in height by up to this, and know it");
  options.Number("sway_deg", sway_deg, {0, 20}, "The same for pitch and roll");
  error_m = height_error * height_m;
  options.Number("mount_error_m", error_m, {0, height_m / 10},
                 "Deviation of the true height from the believed one");
  options.Number("mount_error_deg", error_deg, {0, 10}, "The same for pitch, roll and yaw");
  options.Number("gravity_error_deg", gravity_error_deg, {0, 10},
                 "Deviation of measured gravity about each axis, fixed for a trial");
}

Trajectory::Trajectory(const MountOptions& mount, MotionOptions motion, const Scene& scene,
                       const Random& random)
    : motion_(std::move(motion)),
      route_(motion_, {scene.hazard.distance_m, mount.forward_m, scene.varied},
             random.Fork("route")),
      terrain_(scene.terrain),
      jitter_(random.Fork("jitter")) {
  Random draws = random.Fork("trajectory");
  const auto spread = [&](double limit) { return draws.Spread(limit) * (scene.varied ? 1 : 0); };
  const double height_m = mount.height_m + spread(mount.sway_m);
  const double pitch_deg = mount.pitch_down_deg + spread(mount.sway_deg);
  const double roll_deg = mount.roll_deg + spread(mount.sway_deg);
  believed_mount_ =
      Eigen::Translation3d(mount.forward_m, 0, 0) *
      BaseFromCamera(height_m, Radians(pitch_deg), Radians(roll_deg), Radians(mount.yaw_deg));
  true_mount_ = Eigen::Translation3d(0, 0, mount.error_m * draws.Normal()) * believed_mount_ *
                RandomTilt(mount.error_deg, 0, mount.error_deg, 2, random.Fork("mount")) *
                TurnDeg(mount.error_deg * random.Fork("mount yaw").Normal(), 1);
  gravity_error_ =
      RandomTilt(mount.gravity_error_deg, 0, mount.gravity_error_deg, 1, random.Fork("gravity"));
  gait_phase_rad_ = draws.Spread(kPi);
  // Wheels bridge the hollows of rough ground, and feel about half of it.
  if (constexpr double kWheelbaseM = 0.3; motion_.path != "walk" && motion_.path != "still") {
    const double rocking_deg = scene.varied ? Degrees(scene.ground_rms_m / 2 / kWheelbaseM) : 0;
    motion_.pitch_jitter_deg = std::hypot(motion_.pitch_jitter_deg, rocking_deg);
    motion_.roll_jitter_deg = std::hypot(motion_.roll_jitter_deg, rocking_deg);
  }
}

int Trajectory::FrameCount() const {
  const int whole = 1 + static_cast<int>(route_.duration_s() * motion_.rate_hz);
  return motion_.frames > 0 ? std::min(whole, motion_.frames) : whole;
}

double Trajectory::Time(int frame) const {
  return std::round(frame / motion_.rate_hz * 1e6) / 1e6;  // As files hold it.
}

Eigen::Isometry3d Trajectory::WorldFromBase(double time_s) const {
  const PlanarPose pose = route_.PoseAt(time_s);
  const Eigen::Vector2d position(pose.x_m, pose.y_m);
  const Eigen::Vector3d up = terrain_.Normal(position);
  const Eigen::Vector3d left = up.cross(pose.Isometry().linear().col(0)).normalized();
  Eigen::Isometry3d world_from_base(
      Eigen::Translation3d(pose.x_m, pose.y_m, terrain_.Height(position)));
  world_from_base.linear() << left.cross(up), left, up;
  return world_from_base;
}

Eigen::Isometry3d Trajectory::WorldFromCamera(int frame, double after_s) const {
  // Frames are independent, so the change between two of them is sqrt(2) times as wide as one.
  const Eigen::Quaterniond shake =
      RandomTilt(motion_.pitch_jitter_deg / std::numbers::sqrt2, 1,
                 motion_.roll_jitter_deg / std::numbers::sqrt2, 0, jitter_.Fork(frame));
  const double time_s = Time(frame) + after_s;
  return WorldFromBase(time_s) * shake * true_mount_ * Gait(time_s);
}

Eigen::Vector3d Trajectory::MeasuredDown(int frame) const {
  return WorldFromCamera(frame).linear().transpose() * (gravity_error_ * -Eigen::Vector3d::UnitZ());
}

// In camera axes. A walker bobs and nods with each step, and sways and rolls with every second one.
Eigen::Isometry3d Trajectory::Gait(double time_s) const {
  if (motion_.path != "walk") {
    return Eigen::Isometry3d::Identity();
  }
  constexpr double kStepsPerS = 1.8;
  const double step = 2 * kPi * kStepsPerS * time_s + gait_phase_rad_;
  const double size_m = 0.015 * believed_mount_.translation().z();
  return Eigen::Translation3d(size_m * std::sin(step / 2), size_m * std::sin(step), 0) *
         (TurnDeg(std::cos(step), 0) * TurnDeg(1.5 * std::cos(step / 2), 1) *
          TurnDeg(std::sin(step / 2), 2));
}

}  // namespace stepbench
