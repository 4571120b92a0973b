#pragma once

#include <opencv2/core.hpp>

#include "core/frame.h"
#include "detectors/patch_cnn/weights.h"

namespace stepbench {

inline constexpr int kInputChannels = 3;

// What the network sees of a frame, in training and in use: the surface normals, as
// CV_32FC(kInputChannels). `area` may reach outside the depth image, whose border is then repeated.
// A pixel's value does not depend on `area`.
[[nodiscard]] cv::Mat NetworkInput(const Frame& frame, cv::Rect area);

// The input that is needed to classify `pixels`. For one pixel, this is its patch.
[[nodiscard]] cv::Rect InputArea(const Architecture& architecture, cv::Rect pixels);

}  // namespace stepbench
