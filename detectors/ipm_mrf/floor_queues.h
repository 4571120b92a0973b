#pragma once

#include <vector>

#include "core/pose.h"
#include "detectors/ipm_mrf/appearance.h"

namespace stepbench {

// The bottom rows of one frame.
struct FloorStrip {
  Measurements measured;
  PlanarPose odom_from_base;
};

// Section 5.1: a strip is a candidate until the robot has driven over it, and then a reference.
class FloorQueues {
 public:
  explicit FloorQueues(const FloorQueueOptions& options) : options_(options) {}

  // Drops and promotes strips for the robot's present pose.
  void MoveTo(const PlanarPose& odom_from_base);

  // Takes a strip in which no obstacle was found.
  void AddCandidate(const FloorStrip& strip);

  // Trusts `present` if there is no reference, as at the start or after a turn.
  void EnsureReference(const FloorStrip& present);

  // Histograms of all the references, with T on the present frame's scale.
  [[nodiscard]] LevelTable Count(const AppearanceModel& model, double texture_scale) const;

  [[nodiscard]] const std::vector<FloorStrip>& references() const { return references_; }

 private:
  void AddUnlessCovered(const FloorStrip& strip, std::vector<FloorStrip>& queue) const;

  FloorQueueOptions options_;
  std::vector<FloorStrip> candidates_;
  std::vector<FloorStrip> references_;
};

}  // namespace stepbench
