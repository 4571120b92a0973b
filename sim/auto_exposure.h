#pragma once

#include "core/config/options.h"
#include "sim/photosites.h"

namespace stepbench {

// How an imager copes with too little light or too much: first by its shutter, and then by gain.
struct AutoExposure {
  double full_well_lux = 300;
  double longest_ratio = 4;
  double most_gain = 16;

  void Declare(Options options);

  struct Setting {
    double exposure = 1;       // What makes radiance a share of white.
    double shutter_ratio = 1;  // To the usual exposure time.
    Photosites sensor;         // With gain, fewer electrons make white.
  };

  // Brings the mean to mid grey, as far as it can. `lux` is what a radiance of 1 is worth.
  [[nodiscard]] Setting Meter(const cv::Mat1f& radiance, double lux, Photosites sensor) const;

  bool operator==(const AutoExposure&) const = default;
};

}  // namespace stepbench
