#pragma once

#include "core/config/options.h"
#include "detectors/detector.h"

namespace stepbench {

// Section 3.1 of "Patch-Based Difference-in-Level Detection with Segmented Ground Mask": steps are
// where the level changes across the outline of a RANSAC ground plane.
[[nodiscard]] DetectorFactory ConfigurePlaneContour(Options options);

}  // namespace stepbench
