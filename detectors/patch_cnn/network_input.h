#pragma once

#include <opencv2/core.hpp>

#include "core/frame.h"
#include "detectors/patch_cnn/weights.h"

namespace stepbench {

// What the network sees of a frame, in training and in use, as floats: red, green, blue and grey
// from 0 to 1, depth as a share of 5 m up to 1, and the unit normal. Colour must be registered to
// depth. `area` may reach outside the depth image, whose border is then repeated. A pixel's value
// does not depend on `area`.
[[nodiscard]] cv::Mat NetworkInput(const Frame& frame, cv::Rect area,
                                   const InputPlanes& inputs = {});

// The frame's colour image at the size of its depth image.
[[nodiscard]] cv::Mat3b ColourAtDepthSize(const Frame& frame);

// The input that is needed to classify `pixels`. For one pixel, this is its patch.
[[nodiscard]] cv::Rect InputArea(const Architecture& architecture, cv::Rect pixels);

}  // namespace stepbench
