#pragma once

#include "sim/embree/shading.h"
#include "sim/renderer.h"

namespace stepbench {

// Coats glossy surfaces with a blurred reflection of the scene. It does nothing if there are none.
void AddReflections(const LitScene& lit, const View& view, Rendering& rendering);

}  // namespace stepbench
