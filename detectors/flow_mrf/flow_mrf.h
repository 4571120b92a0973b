#pragma once

#include "core/config/options.h"
#include "detectors/detector.h"

namespace stepbench {

// The IPM paper's baseline: optical flow, its error against the floor homography, superpixels and a
// graph cut. docs/flow-mrf.md says what had to be reconstructed.
[[nodiscard]] DetectorFactory ConfigureFlowMrf(Options options);

}  // namespace stepbench
