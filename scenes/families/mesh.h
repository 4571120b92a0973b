#pragma once

#include "scenes/family.h"

namespace stepbench {

// A user's mesh, as the obstacle or as the whole world. The file is read here, before any trial.
[[nodiscard]] SceneGenerator ConfigureMesh(Options options, double distance_m);

}  // namespace stepbench
