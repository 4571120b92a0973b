#pragma once

#include <array>

#include <opencv2/core.hpp>

#include "core/config/options.h"
#include "core/frame.h"

namespace stepbench {

// The part of the view that is scored. A detector is told, so that it can skip the rest.
struct Zone {
  // Nearest and farthest distance ahead of the camera, along the x axis of the base.
  std::array<double, 2> range_m = {0, 5};
  // Left, top, right and bottom, as shares of the image.
  std::array<double, 4> region = {0, 0, 1, 1};

  void Declare(const Options& options);
  void DeclareRange(Options options);
  void DeclareRegion(Options options);

  // How far ahead the region's top row sees the floor. None if it is above the horizon.
  [[nodiscard]] std::optional<double> FloorReachM(const Calibration& calibration) const;

  // Moves the region's top to the row in which the floor is that far ahead.
  void ReachFloorAt(double reach_m, const Calibration& calibration);

  [[nodiscard]] bool InRange(double ahead_m) const {
    return ahead_m >= range_m[0] && ahead_m <= range_m[1];
  }

  [[nodiscard]] cv::Rect Pixels(cv::Size image) const {
    return {cv::Point(cvRound(region[0] * image.width), cvRound(region[1] * image.height)),
            cv::Point(cvRound(region[2] * image.width), cvRound(region[3] * image.height))};
  }
};

}  // namespace stepbench
