#pragma once

#include <optional>

#include <opencv2/core.hpp>

#include "detectors/parallax/level_camera.h"

namespace stepbench {

struct Obstacle {
  double ahead_m = 0;
  double height_m = 0;  // Of its top, or as far up as the level image reaches.
};

// From `OutlineObstacles`. Specks a few columns wide are passed over.
[[nodiscard]] std::optional<Obstacle> NearestObstacle(const LevelCamera& camera,
                                                      const cv::Mat1f& nearness);

}  // namespace stepbench
