#include "detectors/ipm_mrf/floor_queues.h"

#include <algorithm>
#include <cmath>

#include "core/units.h"
#include "detectors/common/earlier_frames.h"

namespace stepbench {

void FloorQueues::MoveTo(const PlanarPose& odom_from_base) {
  const auto turn_deg = [&](const FloorStrip& strip) {
    return std::abs(Degrees(WrapAngle(strip.odom_from_base.yaw_rad - odom_from_base.yaw_rad)));
  };
  const auto travel_m = [&](const FloorStrip& strip) {
    return TravelM(strip.odom_from_base, odom_from_base);
  };
  const auto driven_over = [&](const FloorStrip& strip) {
    return travel_m(strip) > options_.promotion_m;
  };

  std::erase_if(candidates_, [&](const FloorStrip& strip) {
    return turn_deg(strip) > options_.candidate_turn_deg;
  });
  for (const FloorStrip& strip : candidates_) {
    if (driven_over(strip)) {
      AddUnlessCovered(strip, references_);
    }
  }
  std::erase_if(candidates_, driven_over);
  std::erase_if(references_, [&](const FloorStrip& strip) {
    return travel_m(strip) > options_.expiry_m || turn_deg(strip) > options_.reference_turn_deg;
  });
}

void FloorQueues::AddCandidate(const FloorStrip& strip) { AddUnlessCovered(strip, candidates_); }

void FloorQueues::EnsureReference(const FloorStrip& present) {
  if (references_.empty()) {
    references_.push_back(present);
  }
}

LevelTable FloorQueues::Count(const AppearanceModel& model, double texture_scale) const {
  LevelTable counts = LevelTable::Zero(model.levels(), 2);
  for (const FloorStrip& strip : references_) {
    counts += model.Count(model.Describe(strip.measured, texture_scale));
  }
  return counts;
}

// Without the spacing, the queues of a robot that stands still would grow for ever.
void FloorQueues::AddUnlessCovered(const FloorStrip& strip, std::vector<FloorStrip>& queue) const {
  if (std::ranges::none_of(queue, [&](const FloorStrip& queued) {
        return TravelM(queued.odom_from_base, strip.odom_from_base) < options_.spacing_m;
      })) {
    queue.push_back(strip);
  }
}

}  // namespace stepbench
