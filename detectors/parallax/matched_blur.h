#pragma once

#include <opencv2/core.hpp>

#include "detectors/parallax/level_camera.h"
#include "detectors/parallax/views.h"

namespace stepbench {

// An earlier view saw things smaller, and so with less detail. These blur the present level image
// until it shows no more than that view did.

// For an upright surface that was smaller by `shrink`.
[[nodiscard]] cv::Mat1f BlurAsUpright(const cv::Mat1f& level, double shrink);

// For the floor, which was smaller by that factor across and by its square along the way.
[[nodiscard]] cv::Mat1f BlurAsFloor(const LevelCamera& camera, const cv::Mat1f& level,
                                    const Move& move);

}  // namespace stepbench
