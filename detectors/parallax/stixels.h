#pragma once

#include <opencv2/core.hpp>

#include "detectors/parallax/level_camera.h"
#include "detectors/parallax/plane_sweep.h"
#include "detectors/parallax/surfaces.h"

namespace stepbench {

// The surface that each row of each strip shows. A strip is read from the bottom up as floor,
// things that stand on it, their tops and what lies behind them, and the cheapest such reading is
// found by dynamic programming. Surfaces change most cheaply at the edges of `level_bgr`.
[[nodiscard]] cv::Mat1b FindStixels(const Surfaces& surfaces, const StixelOptions& options,
                                    const PlaneSweep& sweep, const cv::Mat3b& level_bgr);

// Floor is black, hue is nearness, and level tops are pale.
[[nodiscard]] cv::Mat3b DrawStixels(const Surfaces& surfaces, const cv::Mat1b& stixels);

}  // namespace stepbench
