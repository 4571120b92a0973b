#pragma once

#include "scenes/site.h"

namespace stepbench {

// The site's light, as it is under an open sky. A room dims it and adds its own.
[[nodiscard]] Lighting OpenAirLight(const Site& site);

// The unit vector towards a sun that stands so high, and so far to the left of x.
[[nodiscard]] Eigen::Vector3f TowardsSun(double elevation_rad, double azimuth_rad);

}  // namespace stepbench
