#pragma once

#include "scenes/surroundings.h"

// Each is added to a site that has its open-air light, and may change that.
namespace stepbench {

// A room or a corridor.
void AddInterior(Site& site, const HazardExtent& extent);

// A street or a park.
void AddExterior(Site& site, const HazardExtent& extent);

// Stands one of a few leafy trees, which all trials share, at a point of the site.
void AddTree(Site& site, const Eigen::Vector3d& foot, double height_m, Random& random);

}  // namespace stepbench
