#pragma once

#include "sim/embree/shading.h"
#include "sim/renderer.h"

namespace stepbench {

// `Shades::coat` of each pixel.
using Coats = std::array<cv::Mat1f, 3>;

// Coats glossy surfaces with a blurred reflection of the scene. It does nothing if there are none.
void AddReflections(const LitView& lit, const View& view, const Coats& coats, Rendering& rendering);

}  // namespace stepbench
