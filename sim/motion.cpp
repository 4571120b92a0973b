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

double Sinc(double x) { return x == 0 ? 1 : std::sin(x) / x; }

}  // namespace

void MountOptions::Declare(Options options) {
  options.Number("mount_height_m", height_m, {0.01, 3}, "Height of the camera above the floor");
  options.Number("pitch_down_deg", pitch_down_deg, {-45, 90}, "Tilt; negative looks up");
  options.Number("mount_forward_m", forward_m, {-1, 1},
                 "How far it is ahead of the turning centre");
  sway_m = std::min(sway_m, height_m / 10);
  options.Number("sway_m", sway_m, {0, height_m / 2},
                 "Trials differ in height by up to this, and know it");
  options.Number("sway_deg", sway_deg, {0, 20}, "The same for pitch and roll");
  options.Number("mount_error_m", error_m, {0, height_m / 10},
                 "Deviation of the true height from the believed one");
  options.Number("mount_error_deg", error_deg, {0, 10}, "The same for pitch and roll");
  options.Number("gravity_error_deg", gravity_error_deg, {0, 10},
                 "Deviation of measured gravity about each axis, fixed for a trial");
}

void MotionOptions::Declare(Options options) {
  options.Choice("path", path,
                 {"approach", "straight", "oblique", "curved", "walk", "turn", "still"},
                 "How the camera comes to the hazard");
  options.Number("speed_mps", speed_mps, {0.01, 10}, "Speed over the ground");
  options.Number("turn_deg_per_s", turn_deg_per_s, {1, 720}, "Speed of a turn on the spot");
  options.Number("rate_hz", rate_hz, {0.5, 120}, "Frames a second");
  options.Number("pitch_jitter_deg", pitch_jitter_deg, {0, 5},
                 "Deviation of the change in pitch from frame to frame, unseen by odometry");
  options.Number("roll_jitter_deg", roll_jitter_deg, {0, 5}, "The same for roll");
}

double MotionOptions::ApproachAngleDeg(const Random& random) const {
  return path == "oblique" ? 40 * random.Fork("oblique").Sign() : 0;
}

Trajectory::Trajectory(const MountOptions& mount, MotionOptions motion, const Scene& scene,
                       const Random& random)
    : motion_(std::move(motion)), terrain_(scene.terrain), jitter_(random.Fork("jitter")) {
  if (!scene.varied) {
    motion_.pitch_jitter_deg = motion_.roll_jitter_deg = 0;
  }
  Random draws = random.Fork("trajectory");
  const auto spread = [&](double limit) { return draws.Spread(limit) * (scene.varied ? 1 : 0); };
  const double height_m = mount.height_m + spread(mount.sway_m);
  const double pitch_deg = mount.pitch_down_deg + spread(mount.sway_deg);
  believed_mount_ = Eigen::Translation3d(mount.forward_m, 0, 0) *
                    BaseFromCamera(height_m, Radians(pitch_deg), Radians(spread(mount.sway_deg)));
  true_mount_ = Eigen::Translation3d(0, 0, mount.error_m * draws.Normal()) * believed_mount_ *
                RandomTilt(mount.error_deg, 0, mount.error_deg, 2, random.Fork("mount"));
  gravity_error_ =
      RandomTilt(mount.gravity_error_deg, 0, mount.gravity_error_deg, 1, random.Fork("gravity"));
  gait_phase_rad_ = draws.Spread(kPi);

  const double side = draws.Sign();
  if (motion_.path == "turn") {
    start_yaw_rad_ = Radians(60) * side;
    duration_s_ = 120 / motion_.turn_deg_per_s;
  } else if (motion_.path != "still") {
    start_yaw_rad_ =
        Radians(motion_.path == "curved" ? 25 * side : spread(motion_.path == "approach" ? 5 : 0));
    speed_mps_ = motion_.speed_mps;
    duration_s_ = scene.hazard.distance_m / Sinc(start_yaw_rad_) / speed_mps_;
  }
}

int Trajectory::FrameCount() const { return 1 + static_cast<int>(duration_s_ * motion_.rate_hz); }

double Trajectory::Time(int frame) const {
  return std::round(frame / motion_.rate_hz * 1e6) / 1e6;  // As files hold it.
}

// Both wheels keep their speeds, so the path is an arc.
PlanarPose Trajectory::FloorPose(double time_s) const {
  const double turned = duration_s_ > 0 ? -2 * start_yaw_rad_ * time_s / duration_s_ : 0;
  const Eigen::Vector2d start =
      Eigen::Rotation2Dd(start_yaw_rad_) * -believed_mount_.translation().head<2>();
  const Eigen::Vector2d p = start + Eigen::Rotation2Dd(start_yaw_rad_ + turned / 2) *
                                        Eigen::Vector2d(speed_mps_ * time_s * Sinc(turned / 2), 0);
  return {.x_m = p.x(), .y_m = p.y(), .yaw_rad = start_yaw_rad_ + turned};
}

Eigen::Isometry3d Trajectory::WorldFromBase(double time_s) const {
  const PlanarPose pose = FloorPose(time_s);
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
