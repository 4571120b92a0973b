#pragma once

#include <opencv2/core.hpp>

#include "detectors/parallax/level_camera.h"
#include "detectors/parallax/surfaces.h"

namespace stepbench {

// The nearness of the obstacle in each pixel of the level image, and 0 where there is none.
// Parallax says where obstacles are; colour then moves their outlines, but never makes one.
[[nodiscard]] cv::Mat1f OutlineObstacles(const LevelCamera& camera, const Surfaces& surfaces,
                                         const cv::Mat1b& stixels, const cv::Mat3b& level_bgr);

}  // namespace stepbench
