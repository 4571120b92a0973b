#pragma once

#include "scenes/family.h"

namespace stepbench {

[[nodiscard]] SceneGenerator ConfigureObstacle(Options options, double distance_m);

}  // namespace stepbench
