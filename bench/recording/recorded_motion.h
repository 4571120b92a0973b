#pragma once

#include <optional>
#include <string>

#include "core/io/recording/pose_file.h"
#include "core/io/recording/recording.h"

namespace stepbench {

// How the robot moved during a recording: from the file that an option names, or else from
// odometry.txt, odometry.csv or groundtruth.txt in the recording's folder.
class RecordedMotion {
 public:
  // Nothing if there is no such file. One that shares no time with the frames is refused, as
  // is motion that no robot could have.
  [[nodiscard]] static std::optional<RecordedMotion> Find(const Recording& recording,
                                                          const RecordingOptions& options);

  [[nodiscard]] const std::string& note() const { return note_; }
  [[nodiscard]] bool Covers(double time_s) const { return PoseAt(time_s).has_value(); }

  // A camera's poses may be in any world, such as that of its own first frame. They are levelled by
  // the mount, as it was at this time, and refused if they contradict it.
  void SetMount(const Eigen::Isometry3d& base_from_camera, double time_s);

  // Of the camera's poses, this keeps the tilt. Odometry is taken to be level.
  [[nodiscard]] std::optional<Eigen::Isometry3d> OdomFromBase(double time_s) const;

 private:
  RecordedMotion(PoseFile file, std::string source, bool of_camera, double offset_s)
      : file_(std::move(file)),
        source_(std::move(source)),
        of_camera_(of_camera),
        offset_s_(offset_s) {}

  [[nodiscard]] std::optional<Eigen::Isometry3d> PoseAt(double time_s) const {
    return file_.track.At(time_s + offset_s_);
  }

  PoseFile file_;
  std::string source_;
  bool of_camera_;
  double offset_s_;
  Eigen::Isometry3d odom_from_world_ = Eigen::Isometry3d::Identity();
  Eigen::Isometry3d camera_from_base_ = Eigen::Isometry3d::Identity();
  std::string note_;
};

}  // namespace stepbench
