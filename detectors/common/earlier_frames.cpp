#include "detectors/common/earlier_frames.h"

#include <algorithm>
#include <cmath>

namespace stepbench {

double TravelM(const PlanarPose& a, const PlanarPose& b) {
  return std::hypot(a.x_m - b.x_m, a.y_m - b.y_m);
}

std::optional<PosedImage> EarlierFrames::Pair(const PosedImage& present) {
  const auto travel_m = [&](const PosedImage& frame) {
    return TravelM(frame.odom_from_base, present.odom_from_base);
  };
  std::optional<PosedImage> earlier;
  const auto found = std::ranges::find_if(
      frames_, [&](const PosedImage& frame) { return travel_m(frame) >= min_travel_m_; });
  if (found != frames_.end()) {
    earlier = *found;
    frames_.erase(found + 1, frames_.end());
  }
  // One frame for each place bounds the memory of a robot that stands or shuffles.
  const auto same_place = std::ranges::find_if(
      frames_, [&](const PosedImage& frame) { return travel_m(frame) < min_travel_m_ / 8; });
  if (same_place == frames_.end()) {
    frames_.push_front(present);
  }
  return earlier;
}

}  // namespace stepbench
