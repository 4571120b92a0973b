#pragma once

#include "sim/depth/infrared_pair.h"

namespace stepbench {

// What `sensor` makes of its two images, registered to the pixels of `camera`. Depth is in metres,
// and 0 is invalid. `random` and `frame` give the errors of its calibration, as in `MeasureDepth`.
[[nodiscard]] cv::Mat1f MatchStereo(const InfraredPair& pair, const Intrinsics& camera,
                                    const DepthSensor& sensor, const Random& random, int frame);

}  // namespace stepbench
