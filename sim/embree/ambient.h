#pragma once

#include <vector>

#include "scenes/scene.h"
#include "sim/embree/ray_scene.h"

namespace stepbench {

// For each vertex of each object, the mean radiance that arrives from the sky, from glowing
// surfaces and by bounces. Being fixed to the surfaces, it has no noise from frame to frame.
using AmbientLight = std::vector<std::vector<Rgb>>;

[[nodiscard]] AmbientLight BakeAmbientLight(const Scene& scene, const RayScene& rays);

}  // namespace stepbench
