#pragma once

#include "scenes/site.h"

namespace stepbench {

// What the surroundings must know of the hazard that a family has built.
struct HazardExtent {
  double depth_m = 0;      // How far it reaches beyond x = 0. Nothing else stands there.
  double far_level_m = 0;  // The height of the ground beyond it.
  double headroom_m =
      0;  // Raises a ceiling. It must not follow the height, or the light would too.
};

// Adds the light and, if the site is furnished, the place around it, with things standing in it.
void AddSurroundings(Site& site, const HazardExtent& extent);

}  // namespace stepbench
