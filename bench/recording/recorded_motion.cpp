#include "bench/recording/recorded_motion.h"

#include <algorithm>

#include "bench/recording/motion_checks.h"
#include "core/error.h"
#include "core/io/recording/image_list.h"
#include "core/pose.h"

namespace stepbench {
namespace {

namespace fs = std::filesystem;

struct PoseSource {
  fs::path path;
  bool of_camera = false;
};

PoseSource ChoosePoses(const Recording& recording, const RecordingOptions& options) {
  const std::array<PoseSource, 4> sources = {
      {{options.odometry, false},
       {options.camera_poses, true},
       {EntryNamed(recording.path(), {"odometry.txt", "odometry.csv"}), false},
       {EntryNamed(recording.path(), {"groundtruth.txt"}), true}}};
  return *std::find_if(sources.begin(), sources.end() - 1,
                       [](const PoseSource& source) { return !source.path.empty(); });
}

// The length and the duration show a wrong unit at a glance.
std::string DescribePoses(const PoseSource& source, const PoseFile& file) {
  const auto& samples = file.track.samples();
  double length_m = 0;
  for (auto next = samples.begin(); ++next != samples.end();) {
    length_m += (next->second.translation() - std::prev(next)->second.translation()).norm();
  }
  std::string note = fmt::format("{} has {} poses of the {}: {:.2f} m in {:.1f} s.",
                                 source.path.filename().string(), samples.size(),
                                 source.of_camera ? "camera" : "robot", length_m,
                                 file.track.EndTime() - file.track.StartTime());
  if (file.repeats > 0) {
    note += fmt::format(" Rows that repeat an earlier row's time are left out: {}.", file.repeats);
  }
  if (file.planar && !file.unitless.empty()) {
    note += fmt::format(" No unit is stated for {}, so seconds, metres and radians are used.",
                        fmt::join(file.unitless, ", "));
  }
  return note;
}

}  // namespace

std::optional<RecordedMotion> RecordedMotion::Find(const Recording& recording,
                                                   const RecordingOptions& options) {
  const PoseSource source = ChoosePoses(recording, options);
  if (source.path.empty()) {
    return std::nullopt;
  }
  if (!recording.timed()) {
    throw InputError("the images in {} have no times to match with {}. Give --rate HZ.",
                     recording.path().string(), source.path.string());
  }
  const PoseFile file = ReadPoseFile(source.path);
  RecordedMotion motion(file, source.path, source.of_camera, options.time_offset_s);
  motion.note_ = DescribePoses(source, file);
  const std::vector<RecordedFrame>& frames = recording.frames();
  const FrameClock clock{frames.front().time_s + options.time_offset_s,
                         frames.back().time_s + options.time_offset_s,
                         (frames.back().time_s - frames.front().time_s) / frames.size()};
  CheckPoseClock(file, clock, source.path);
  if (std::ranges::none_of(frames,
                           [&](const auto& frame) { return motion.Covers(frame.time_s); })) {
    throw InputError(
        "the frames run from {:.3f} to {:.3f} s, but {} from {:.3f} to {:.3f} s. If they began "
        "together, give --time-offset {:.6f}.",
        clock.start_s, clock.end_s, source.path.string(), file.track.StartTime(),
        file.track.EndTime(), file.track.StartTime() - frames.front().time_s);
  }
  CheckSpeed(file, clock, source.path);
  if (!source.of_camera) {
    CheckRobotPoses(file, source.path);
  }
  return motion;
}

void RecordedMotion::SetMount(const Eigen::Isometry3d& base_from_camera, double time_s) {
  if (of_camera_) {
    CheckCameraPoses(file_, base_from_camera, source_);
  }
  const Eigen::Isometry3d world_from_camera =
      PoseAt(time_s).value_or(file_.track.samples().begin()->second);
  odom_from_world_ = base_from_camera * world_from_camera.inverse();
  camera_from_base_ = base_from_camera.inverse();
}

std::optional<Eigen::Isometry3d> RecordedMotion::OdomFromBase(double time_s) const {
  const std::optional<Eigen::Isometry3d> pose = PoseAt(time_s);
  if (!pose) {
    return std::nullopt;
  }
  return of_camera_ ? odom_from_world_ * *pose * camera_from_base_
                    : PlanarPose::Of(*pose).Isometry();
}

}  // namespace stepbench
