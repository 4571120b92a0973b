#pragma once

#include <span>

#include "core/random.h"
#include "sim/depth/depth_sensor.h"
#include "sim/renderer.h"

namespace stepbench {

// A sensor with this share of the camera's focal length has its pixels, since lenses vary so much.
inline constexpr double kAsFineAsImage = 0.96;

// What `sensor` reports of a clean rendering of `objects`, registered to the pixels of `camera`.
// Depth is in metres, and 0 is invalid. The noise's pattern depends on `random` and `frame`, and
// not on the scene, so a trial and its control share it. What persists depends on `random` alone.
[[nodiscard]] cv::Mat1f MeasureDepth(const Rendering& rendering, std::span<const Object> objects,
                                     const Intrinsics& camera, const DepthSensor& sensor,
                                     const Random& random, int frame);

// The points p with plane . p = 1, all of one object.
[[nodiscard]] Rendering RenderPlane(const Intrinsics& camera, const Eigen::Vector3f& plane);

}  // namespace stepbench
