#pragma once

#include "scenes/family.h"
#include "scenes/ground.h"

// Rectangles that stand out of the ground. The near edge is the hazard.
namespace stepbench {

// A rectangle that stands above the ground. Its near side is the hazard, and the others are true
// steps too.
struct Slab {
  Eigen::AlignedBox2d area;
  double height_m = 0;
  bool tilted = false;      // The far edge stays flush with the ground.
  double buried_m = 0.002;  // The ground is only nearly the terrain, so the sides reach under it.

  [[nodiscard]] Polyline Foot(const Site& site) const;
  void AddTo(Site& site, const Floors& floors) const;
};

[[nodiscard]] SceneGenerator ConfigurePlatform(Options options, double distance_m);
[[nodiscard]] SceneGenerator ConfigureLiftedSlab(Options options, double distance_m);

}  // namespace stepbench
