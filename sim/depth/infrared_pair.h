#pragma once

#include "core/random.h"
#include "sim/depth/depth_sensor.h"
#include "sim/renderer.h"

namespace stepbench {

// What a stereo sensor's two imagers see, rectified. The left one is where the colour camera is.
struct InfraredPair {
  Intrinsics camera;
  cv::Mat1b left;
  cv::Mat1b right;
};

// `view` is the colour camera's, all of which the imagers cover. The sensor must have a `stereo`.
[[nodiscard]] InfraredPair PhotographInfrared(Renderer& renderer, const Lighting& lighting,
                                              const View& view, const DepthSensor& sensor,
                                              const Random& random, int frame);

}  // namespace stepbench
