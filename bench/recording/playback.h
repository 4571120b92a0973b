#pragma once

#include <optional>
#include <string>
#include <vector>

#include "bench/recording/real_camera.h"
#include "bench/recording/recorded_motion.h"
#include "core/frame_source.h"
#include "core/io/recording/recording.h"

namespace stepbench {

// What a detector cannot do without.
struct FrameNeeds {
  std::string detector;
  Channels images;
  bool stateful = false;  // Frames without a pose are then left out, if there are poses at all.
  bool odometry = false;
};

// A recording as one detector sees it: calibrated, with poses, and less the frames it cannot use.
class Playback final : public FrameSource {
 public:
  // The recording must outlive it.
  Playback(Recording& recording, const RecordingOptions& options, FrameNeeds needs,
           const Zone& zone);

  // Of the recording's frames.
  [[nodiscard]] const std::vector<int>& indices() const { return indices_; }
  [[nodiscard]] const std::vector<std::string>& notes() const { return notes_; }

  [[nodiscard]] double Time(int index) const;
  [[nodiscard]] bool HasPose(int index) const { return motion_ && motion_->Covers(Time(index)); }
  [[nodiscard]] bool HasPoses() const { return motion_.has_value(); }
  [[nodiscard]] const Intrinsics& colour_camera() const { return colour_camera_; }
  [[nodiscard]] bool HasGravity() const { return gravity_.has_value(); }
  // odom_from_base, at a time on the frames' clock.
  [[nodiscard]] std::optional<Eigen::Isometry3d> PoseAt(double time_s) const {
    return motion_ ? motion_->OdomFromBase(time_s) : std::nullopt;
  }

  void SetRegion(const std::array<double, 4>& region) { zone_.region = region; }

  // These count only the frames that are played. Each has colour if the recording has, to draw on.
  [[nodiscard]] int FrameCount() const override { return static_cast<int>(indices_.size()); }
  [[nodiscard]] const Calibration& calibration() const override { return calibration_; }
  [[nodiscard]] const Zone& zone() const override { return zone_; }
  [[nodiscard]] Frame ReadFrame(int index, Channels channels) override;

 private:
  void RequireImages() const;
  void FindMotion();
  void ChooseFrames();
  void FitCameras();
  void FindMount();
  [[nodiscard]] Frame Read(int index);
  [[nodiscard]] bool UsesDepth() const;
  [[nodiscard]] DepthImage ReadDepth(int index) const;
  [[nodiscard]] std::vector<DepthImage> DepthsAcrossRecording(int first) const;

  Recording& recording_;
  RecordingOptions options_;
  FrameNeeds needs_;
  Zone zone_;
  std::vector<int> indices_;
  Intrinsics colour_camera_;
  Intrinsics depth_camera_;
  std::optional<DepthRegistration> registration_;
  Calibration calibration_;
  std::optional<RecordedMotion> motion_;
  std::optional<GravityTrack> gravity_;
  std::vector<std::string> notes_;
};

}  // namespace stepbench
