#pragma once

#include "core/config/options.h"
#include "sim/auto_exposure.h"

namespace stepbench {

// What a stereo sensor has besides its focal length and baseline. The defaults are a D435's:
// docs/stereo.md says where they come from. Lengths in pixels count the imagers' own.
struct StereoHead {
  double projector_lux = 75;
  double dot_pitch_px = 6;
  double dot_px = 0.8;
  double speckle = 0.25;

  double blur_px = 0.7;
  double full_well_e = 8000;
  double read_noise_e = 8;
  AutoExposure auto_exposure;

  int window_px = 5;
  double smoothness = 12;
  double min_texture = 0.42;
  double uniqueness = 0.05;
  double smoothing_px = 3.5;

  void Declare(Options options);

  bool operator==(const StereoHead&) const = default;
};

}  // namespace stepbench
