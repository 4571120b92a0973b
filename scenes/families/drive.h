#pragma once

#include "scenes/family.h"

namespace stepbench {

[[nodiscard]] SceneGenerator ConfigureDrive(Options options, double distance_m);

}  // namespace stepbench
