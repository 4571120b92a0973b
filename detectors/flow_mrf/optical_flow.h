#pragma once

#include <functional>
#include <string>

#include <opencv2/core.hpp>

#include "core/config/options.h"

namespace stepbench {

struct FlowOptions {
  std::string method = "farneback";
  int window_px = 11;
  int levels = 3;
  double gain = 16;

  void Declare(Options options);
};

struct Flow {
  cv::Mat2f shift_px;  // From each pixel of the region to its match in the other image.
  cv::Mat1b known;     // Lucas-Kanade knows only the corners that it tracked.
};

// It takes whole images, because a pyramid on the region alone would be too shallow
// for the floor's motion.
using FlowFinder = std::function<Flow(const cv::Mat1b& from, const cv::Mat1b& to, cv::Rect region)>;

[[nodiscard]] FlowFinder MakeFlowFinder(const FlowOptions& options);

}  // namespace stepbench
