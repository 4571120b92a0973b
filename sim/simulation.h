#pragma once

#include <vector>

#include "sim/depth/infrared_pair.h"
#include "sim/staged_trial.h"

namespace stepbench {

// A trial whose frames are rendered, and then spoilt by the rig's sensors.
class Simulation final : public StagedTrial {
 public:
  Simulation(const World& world, const SceneRequest& request);

  [[nodiscard]] SequenceTruth Truth() const override;
  [[nodiscard]] Capture Read(int index, Channels channels, bool with_truth) override;
  [[nodiscard]] Viewpoint ViewpointOf(int index) const override { return ViewpointAfter(index, 0); }

  // What the depth sensor matches, if its method is stereo.
  [[nodiscard]] InfraredPair Infrared(int index);

 private:
  [[nodiscard]] Viewpoint ViewpointAfter(int index, double after_s) const;
  [[nodiscard]] bool Travels() const;
  [[nodiscard]] std::vector<Waypoint> Way() const;
  [[nodiscard]] bool HazardEverEntersZone() const;

  Intrinsics true_camera_;
  Trajectory trajectory_;
  bool skipped_over_ = false;
  std::vector<PlanarPose> odometry_;
};

}  // namespace stepbench
