#pragma once

#include "sim/renderer.h"

namespace stepbench {

// Path-traces with Blender's Cycles. Depth and objects are Blender's own, which makes it a witness
// independent of Embree's renderer. Refuses a missing Blender, but starts none before a view is
// due.
[[nodiscard]] RendererFactory ConfigureCycles(Options options);

}  // namespace stepbench
