#include "bench/recording/motion_checks.h"

#include <algorithm>
#include <cmath>
#include <ranges>

#include <Eigen/Eigenvalues>

#include "core/error.h"
#include "core/median.h"
#include "core/pose.h"
#include "core/units.h"

namespace stepbench {
namespace {

bool LacksUnit(const PoseFile& file, const char* column) {
  return std::ranges::count(file.unitless, column) > 0;
}

// Consecutive poses that span 10 cm, which is well above the noise of a pose.
using Stride = std::vector<Eigen::Isometry3d>;

Eigen::Vector3d ChordOf(const Stride& stride) {
  return stride.back().translation() - stride.front().translation();
}

// Only strides that carry on from the last, since the jitter of a parked robot goes to and fro.
// There are none if they are too few to judge by.
std::vector<Stride> StridesOf(const PoseTrack& track) {
  std::vector<Stride> strides;
  Stride stride;
  Eigen::Vector3d last_chord = Eigen::Vector3d::Zero();
  for (const Eigen::Isometry3d& pose : std::views::values(track.samples())) {
    stride.push_back(pose);
    if (const Eigen::Vector3d chord = ChordOf(stride); chord.norm() >= 0.1) {
      if (chord.normalized().dot(last_chord.normalized()) > 0.5) {
        strides.push_back(stride);
      }
      last_chord = chord;
      stride = {pose};
    }
  }
  return strides.size() < 2 ? std::vector<Stride>() : strides;
}

// The usual angle between the robot's x axis and its travel, forward or back, if the true yaw is
// `gain` times the file's. A camera ahead of the axle swings sideways in a turn, which is no slip.
double SlipDeg(const std::vector<Stride>& strides, double gain) {
  constexpr double kLongestLeverM = 1;
  Eigen::ArrayXd sideways_m = Eigen::ArrayXd::Zero(std::ssize(strides));
  Eigen::ArrayXd turn_rad = sideways_m;
  for (int i = 0; i < std::ssize(strides); ++i) {
    for (std::size_t k = 1; k < strides[i].size(); ++k) {
      const PlanarPose from = PlanarPose::Of(strides[i][k - 1]);
      const PlanarPose to = PlanarPose::Of(strides[i][k]);
      const double step_rad = WrapAngle(gain * WrapAngle(to.yaw_rad - from.yaw_rad));
      const double yaw_rad = gain * from.yaw_rad + step_rad / 2;
      sideways_m[i] +=
          std::cos(yaw_rad) * (to.y_m - from.y_m) - std::sin(yaw_rad) * (to.x_m - from.x_m);
      turn_rad[i] += step_rad;
    }
  }
  const auto slip_deg = [&](double lever_m) {
    std::vector<double> sines;
    sines.reserve(strides.size());
    for (int i = 0; i < std::ssize(strides); ++i) {
      sines.push_back(std::abs(sideways_m[i] - lever_m * turn_rad[i]) / ChordOf(strides[i]).norm());
    }
    return Degrees(std::asin(std::min(1.0, Median(sines))));
  };
  const double lever_m = (sideways_m * turn_rad).sum() / (turn_rad.square().sum() + 1e-9);
  return std::min(slip_deg(0), slip_deg(std::clamp(lever_m, -kLongestLeverM, kLongestLeverM)));
}

// How far a direction in the world moves, as the poses see it.
double WobbleDeg(const PoseTrack& track, const Eigen::Vector3d& in_world) {
  const Eigen::Vector3d first = track.samples().begin()->second.linear().transpose() * in_world;
  double least_cosine = 1;
  for (const Eigen::Isometry3d& pose : std::views::values(track.samples())) {
    least_cosine = std::min(least_cosine, first.dot(pose.linear().transpose() * in_world));
  }
  return Degrees(std::acos(std::max(-1.0, least_cosine)));
}

// The direction in the world that the poses' turns disturb least.
Eigen::Vector3d AxisOfTurns(const PoseTrack& track) {
  Eigen::Matrix3d sum = Eigen::Matrix3d::Zero();
  for (const Eigen::Isometry3d& pose : std::views::values(track.samples())) {
    sum += pose.linear();
  }
  return Eigen::SelfAdjointEigenSolver<Eigen::Matrix3d>(sum * sum.transpose())
      .eigenvectors()
      .col(2);
}

// The usual angle by which travel leaves the plane that is square to `axis`, in the poses' axes.
double TravelAlongDeg(const std::vector<Stride>& strides, const Eigen::Vector3d& axis) {
  std::vector<double> sines;
  sines.reserve(strides.size());
  for (const Stride& stride : strides) {
    sines.push_back(
        std::abs(ChordOf(stride).normalized().dot(stride[stride.size() / 2].linear() * axis)));
  }
  return sines.empty() ? 0 : Degrees(std::asin(std::min(1.0, Median(sines))));
}

}  // namespace

void CheckPoseClock(const PoseFile& file, const FrameClock& frames, const std::string& source) {
  const double span_s = file.track.EndTime() - file.track.StartTime();
  const double period_s = span_s / file.track.samples().size();
  if (frames.period_s > 0 && period_s > std::max(0.9, 2 * frames.period_s) &&
      span_s > 100 * (frames.end_s - frames.start_s)) {
    throw InputError(
        "{} has a pose only every {:.3g} s, over {:.3g} s, while the frames last {:.3g} s. Its "
        "times are likely not seconds: name their unit in a header, as time_ms, time_us or "
        "time_ns.",
        source, period_s, span_s, frames.end_s - frames.start_s);
  }
}

void CheckSpeed(const PoseFile& file, const FrameClock& frames, const std::string& source) {
  constexpr double kFastestMps = 40;
  constexpr double kFastestWithoutUnitMps = 10;
  constexpr double kLeastPeriodS = 0.15;  // Poses that arrive in bursts have nearly one time.
  const auto& samples = file.track.samples();
  std::vector<double> moving_mps;
  std::optional<double> jump_s;
  for (auto from = samples.begin(), to = from; to != samples.end(); ++to) {
    if (const double period_s = to->first - from->first; period_s >= kLeastPeriodS) {
      const double speed_mps =
          (to->second.translation() - from->second.translation()).norm() / period_s;
      if (speed_mps > 0.5) {  // A robot that waits has no say.
        moving_mps.push_back(speed_mps);
      }
      if (speed_mps > kFastestMps && to->first > frames.start_s && from->first < frames.end_s) {
        jump_s = jump_s.value_or(to->first);
      }
      from = to;
    }
  }
  const double usual_mps = moving_mps.size() < 3 ? 0 : Median(moving_mps);
  if (usual_mps > (LacksUnit(file, "x") ? kFastestWithoutUnitMps : kFastestMps)) {
    throw InputError(
        "by {}, the robot travels at {:.0f} m/s. Its lengths are likely millimetres or "
        "centimetres: name their unit in a header, as x_mm, x_cm or x_m, and likewise for y and z.",
        source, usual_mps);
  }
  if (jump_s) {
    throw InputError(
        "by {}, the robot jumps at over {} m/s at {:.3f} s. Check the unit of its lengths. If its "
        "odometry was reset there, cut the file at that time.",
        source, kFastestMps, *jump_s);
  }
}

void CheckRobotPoses(const PoseFile& file, const std::string& source) {
  if (file.track.samples().begin()->second(2, 2) < 0.7) {
    throw InputError(
        "the z axis in {} does not point up, as a robot's does. Give a camera's poses as "
        "--camera-poses. If qw comes first, say so in a header.",
        source);
  }
  const std::vector<Stride> strides = StridesOf(file.track);
  const double slip_deg = strides.empty() ? 0 : SlipDeg(strides, 1);
  // A small slip is a fault only if another reading of the yaw all but removes it. A right
  // angle is a compass, though one that points east reads 1.57 and would fit as degrees too.
  for (const auto& [gain, applies, cause] :
       {std::tuple(Radians(1), LacksUnit(file, "yaw"),
                   "in degrees: name the column yaw_deg, or else yaw_rad"),
        std::tuple(-1.0, true, "clockwise: negate it, so that a left turn is positive"),
        std::tuple(Degrees(1), file.planar && !LacksUnit(file, "yaw"),
                   "in radians: name the column yaw_rad")}) {
    if (applies && slip_deg > 4 && slip_deg < 75 && SlipDeg(strides, gain) < slip_deg / 4) {
      throw InputError(
          "the heading in {} disagrees with the path by {:.0f} degrees. The yaw is likely {}.",
          source, slip_deg, cause);
    }
  }
  if (slip_deg > 25) {
    throw InputError(
        "by {}, the robot would travel sideways: its heading disagrees with the path. Yaw must run "
        "anticlockwise from the x axis, not from north as a compass's does, and degrees need the "
        "name yaw_deg. If the robot does move so, give its camera's poses as --camera-poses.",
        source);
  }
}

void CheckCameraPoses(const PoseFile& file, const Eigen::Isometry3d& base_from_camera,
                      const std::string& source) {
  if (file.planar) {
    throw InputError(
        "{} is read as the camera's poses, which need a quaternion, but it has a yaw as a robot's "
        "do. Give the file as --odometry, or add qx, qy, qz and qw.",
        source);
  }
  const Eigen::Isometry3d& first = file.track.samples().begin()->second;
  const Eigen::Vector3d up_in_camera = base_from_camera.linear().row(2);
  const std::vector<Stride> strides = StridesOf(file.track);

  // A robot keeps its z axis up. Read as a camera, it would go to its right and roll as it turns.
  const bool keeps_z_up = first(2, 2) > 0.7 && WobbleDeg(file.track, Eigen::Vector3d::UnitZ()) < 10;
  const bool rolls = WobbleDeg(file.track, first.linear() * up_in_camera) > 30;
  if (keeps_z_up && (rolls || TravelAlongDeg(strides, Eigen::Vector3d::UnitX()) > 60)) {
    throw InputError(
        "{} is read as the camera's poses (x right, y down, z forward), but they move as a "
        "robot's do (x forward, z up). Give the file as --odometry.",
        source);
  }

  // What climbs without ever tilting is not on wheels.
  const double climb_deg = TravelAlongDeg(strides, up_in_camera);
  if (climb_deg > 8 && WobbleDeg(file.track, AxisOfTurns(file.track)) < 5) {
    throw InputError(
        "by {} and the mount, the camera would leave the floor at {:.0f} degrees. Check the pitch "
        "of --mount, that the poses are in optical axes (x right, y down, z forward), and that a "
        "header says so if qw comes first.",
        source, climb_deg);
  }
}

}  // namespace stepbench
