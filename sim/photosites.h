#pragma once

#include "core/random.h"
#include "sim/renderer.h"

namespace stepbench {

// An image sensor after EMVA 1288.
struct Photosites {
  double exposure = 1;
  double full_well_e = 6000;  // The electrons that make white. They set the shot noise.
  double read_noise_e = 4;
  bool noise = true;
};

// Counts electrons with their noise, applies the sRGB curve and rounds to 8 bits.
[[nodiscard]] cv::Mat3b Expose(const Radiance& radiance, const Photosites& sensor, Random random);

}  // namespace stepbench
