#pragma once

#include "core/config/options.h"
#include "detectors/detector.h"

namespace stepbench {

// What robots ship: points that lie too far above or below a ground plane, gathered into a grid.
[[nodiscard]] DetectorFactory ConfigureHeightThreshold(Options options);

}  // namespace stepbench
