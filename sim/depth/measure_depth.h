#pragma once

#include <span>

#include "core/random.h"
#include "sim/depth/depth_sensor.h"
#include "sim/renderer.h"

namespace stepbench {

// What `sensor` reports of a clean rendering of `objects`, registered to the pixels of `camera`.
// Depth is in metres, and 0 is invalid. The noise's pattern depends on `random` and not on the
// scene, so a trial and its control share it.
[[nodiscard]] cv::Mat1f MeasureDepth(const Rendering& rendering, std::span<const Object> objects,
                                     const Intrinsics& camera, const DepthSensor& sensor,
                                     Random random);

}  // namespace stepbench
