#pragma once

#include "core/random.h"
#include "sim/renderer.h"

namespace stepbench {

// An image sensor after EMVA 1288.
struct Photosites {
  double full_well_e = 6000;  // The electrons that make white. They set the shot noise.
  double read_noise_e = 4;
  bool noise = true;
};

// How much of the radiance reaches the sensor.
struct Light {
  double exposure = 1;
  double vignetting = 0;  // At 1, light falls as the fourth power of the cosine of a ray's angle.
  std::shared_ptr<const PixelRays> rays;
};

// Counts electrons with their noise, applies the sRGB curve and rounds to 8 bits.
[[nodiscard]] cv::Mat3b Expose(const Radiance& radiance, const Light& light,
                               const Photosites& sensor, Random random);
[[nodiscard]] cv::Mat1b Expose(const cv::Mat1f& radiance, const Light& light,
                               const Photosites& sensor, Random random);

}  // namespace stepbench
