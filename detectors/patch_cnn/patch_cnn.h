#pragma once

#include <vector>

#include "core/options.h"
#include "core/resource.h"
#include "detectors/detector.h"

namespace stepbench {

// The patch classifier of "Patch-Based Difference-in-Level Detection with Segmented Ground Mask",
// on surface normals. A pixel's score is 255 times the probability that its patch shows a step.
[[nodiscard]] DetectorFactory ConfigurePatchCnn(Options options);

// The files in weights/, compiled into the program.
[[nodiscard]] std::vector<Resource> BuiltInWeights();

}  // namespace stepbench
