#pragma once

#include "scenes/family.h"

namespace stepbench {

[[nodiscard]] SceneGenerator ConfigureCurb(Options options, double distance_m);

}  // namespace stepbench
