#pragma once

#include <deque>
#include <optional>

#include <opencv2/core.hpp>

#include "core/pose.h"

namespace stepbench {

struct PosedImage {
  cv::Mat1b grey;
  PlanarPose odom_from_base;
};

[[nodiscard]] double TravelM(const PlanarPose& a, const PlanarPose& b);

// Chooses the first frame of a two-frame method by travel rather than time, so that there is
// parallax at any speed and frame rate, and a robot that stops keeps seeing what it saw.
class EarlierFrames {
 public:
  explicit EarlierFrames(double min_travel_m) : min_travel_m_(min_travel_m) {}

  // Remembers `present`, and returns the latest frame taken at least the minimum travel from it.
  [[nodiscard]] std::optional<PosedImage> Pair(const PosedImage& present);

 private:
  double min_travel_m_;
  std::deque<PosedImage> frames_;  // The latest first.
};

}  // namespace stepbench
