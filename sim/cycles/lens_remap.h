#pragma once

#include "sim/renderer.h"

namespace stepbench {

// Blender lacks OpenCV's lenses, so a distorted view is made from a finer pinhole view.
inline constexpr int kPinholeFineness = 2;  // Pixels across one of the distorted camera's.

// The pinhole camera that sees all that `camera` does.
[[nodiscard]] Intrinsics CoveringPinhole(const Intrinsics& camera);

// What `camera` sees, given what its covering pinhole saw from the same pose.
[[nodiscard]] Rendering RemapToLens(const Rendering& seen, const Intrinsics& pinhole,
                                    const Intrinsics& camera);

}  // namespace stepbench
