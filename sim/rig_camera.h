#pragma once

#include "core/camera.h"
#include "core/config/options.h"

namespace stepbench {

// Reads the keys of [rig] that describe the image and the lens. `camera` is the preset's.
[[nodiscard]] Intrinsics ConfigureCamera(Options options, Intrinsics camera);

}  // namespace stepbench
