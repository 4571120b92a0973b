#pragma once

#include "core/config/options.h"
#include "detectors/detector.h"

namespace stepbench {

// Obstacles and their height from one camera and odometry: a plane sweep over several earlier
// frames, read column by column. docs/parallax.md describes it.
[[nodiscard]] DetectorFactory ConfigureParallax(Options options);

}  // namespace stepbench
