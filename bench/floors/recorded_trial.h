#pragma once

#include <memory>
#include <vector>

#include "bench/floors/recorded_floor.h"
#include "sim/staged_trial.h"

namespace stepbench {

// The part of a recording that trials are played on, cut into passages that share no frame.
struct RecordedSpan {
  std::shared_ptr<const RecordedFloor> floor;
  int first = 0;
  int count = 0;
  int passages = 1;
};

// Consecutive frames of a recording with a step put into them, or untouched as the control.
// `world` has the step's bare geometry, and of its rig only the motion and the optics count.
class RecordedTrial final : public StagedTrial {
 public:
  RecordedTrial(const World& world, const SceneRequest& request, RecordedSpan span);

  [[nodiscard]] SequenceTruth Truth() const override;
  [[nodiscard]] KeepOutMap Map() const override;
  // An image that the recording lacks is made up to be drawn on, and no detector may read it.
  [[nodiscard]] Capture Read(int index, Channels channels, bool with_truth) override;
  [[nodiscard]] Viewpoint ViewpointOf(int index) const override { return viewpoints_[index]; }

 private:
  [[nodiscard]] int FirstFrame(int trial, int length) const;
  [[nodiscard]] FrameFacts Follow(const FloorFrame& seen);

  RecordedSpan span_;
  int first_ = 0;
  Eigen::Isometry3d world_from_odom_ = Eigen::Isometry3d::Identity();
  std::vector<Viewpoint> viewpoints_;
};

}  // namespace stepbench
