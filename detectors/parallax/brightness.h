#pragma once

#include <opencv2/core.hpp>

#include "detectors/parallax/level_camera.h"
#include "detectors/parallax/views.h"

namespace stepbench {

// Both compare level images that look the same way. The earlier is NaN where it saw nothing.

// The factor that gives the earlier image the present one's exposure. It is read just above the
// point that the camera moves toward, where nothing shifts much however near it is.
[[nodiscard]] double ExposureGain(const LevelCamera& camera, const cv::Mat1f& present,
                                  const cv::Mat1f& earlier, const Move& move);

// A glossy floor mirrors the room, so each spot on it changes its brightness as the camera moves.
// Adds the smooth part of that change to the present image.
void AddSheen(const LevelCamera& camera, const cv::Mat1f& earlier, const Move& move,
              cv::Mat1f& present);

}  // namespace stepbench
