#pragma once

#include "bench/floors/recorded_floor.h"
#include "sim/depth/depth_sensor.h"

namespace stepbench {

// How far apart the falls of bands are, across x (axis 0) or y.
[[nodiscard]] double MeasureBandWidthPx(const FloorFrames& frames, const Zone& zone, int axis);

// What the frames' errors have in common, as `FixedPattern::Counts`. The sensor's bands are left
// out, since real ones shift by a few pixels from frame to frame, which would blur them.
[[nodiscard]] cv::Mat1w MeasurePattern(const FloorFrames& frames, const Zone& zone,
                                       const DepthSensor& sensor);

}  // namespace stepbench
