#pragma once

#include "scenes/family.h"

namespace stepbench {

// The IPM paper's four floors that change their look and hold no obstacle.
[[nodiscard]] SceneGenerator ConfigureFloorChange(Options options, double distance_m);

}  // namespace stepbench
