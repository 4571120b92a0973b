#pragma once

#include "scenes/family.h"

namespace stepbench {

[[nodiscard]] SceneGenerator ConfigureStepUp(Options options, double distance_m);
[[nodiscard]] SceneGenerator ConfigureStepDown(Options options, double distance_m);

}  // namespace stepbench
