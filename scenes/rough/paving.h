#pragma once

#include <functional>
#include <span>

#include "scenes/site.h"

namespace stepbench {

// A rectangle of ground, and where its mean level lies in the site.
struct Plot {
  Eigen::AlignedBox2d area;
  std::function<Eigen::Vector3d(double x_m, double y_m)> point;
  std::span<const Eigen::AlignedBox2d> clearings;  // Where something else covers it.
};

// Covers a plot with a material that has a relief. Far from the way, the floor is flat at its mean
// level, and only shaded as if it were rough.
void Pave(Site& site, const Plot& plot, const Material& material, Label label);

}  // namespace stepbench
