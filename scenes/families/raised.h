#pragma once

#include "scenes/family.h"

// Rectangles that stand out of the ground. The near edge is the hazard.
namespace stepbench {

[[nodiscard]] SceneGenerator ConfigurePlatform(Options options, double distance_m);
[[nodiscard]] SceneGenerator ConfigureLiftedSlab(Options options, double distance_m);

}  // namespace stepbench
