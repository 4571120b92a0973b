#pragma once

#include "sim/renderer.h"

namespace stepbench {

// Traces one ray a pixel and filters textures over the pixel's footprint; only pixels on an edge of
// an object or a shadow get more rays. Nothing in it is random, so a still floor stays still.
[[nodiscard]] std::unique_ptr<Renderer> MakeEmbreeRenderer(const Scene& scene);

[[nodiscard]] RendererFactory ConfigureEmbree(Options options);

}  // namespace stepbench
