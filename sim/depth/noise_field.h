#pragma once

#include <opencv2/core.hpp>

#include "core/random.h"

namespace stepbench {

// Nearly normal noise of unit variance, whose correlation at r pixels is exp(-(r / length_px)^2).
// A length of 0 gives white noise.
[[nodiscard]] cv::Mat1f NoiseField(cv::Size size, double length_px, Random random);

}  // namespace stepbench
