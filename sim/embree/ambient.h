#pragma once

#include <vector>

#include "scenes/scene.h"
#include "sim/embree/ray_scene.h"

namespace stepbench {

// For each vertex of each object, the mean radiance that arrives from the sky, from glowing
// surfaces and by bounces. Being fixed to the surfaces, it has no noise from frame to frame.
// A shared mesh may have millions of vertices, so it has only a value for each of six directions.
using AmbientLight = std::vector<std::vector<Rgb>>;

[[nodiscard]] AmbientLight BakeAmbientLight(const Scene& scene, const RayScene& rays);

// Blends the six values of a shared mesh for a unit normal in the world.
[[nodiscard]] Rgb AmbientFacing(const std::vector<Rgb>& sides, const Eigen::Vector3f& normal);

}  // namespace stepbench
