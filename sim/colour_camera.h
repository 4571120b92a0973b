#pragma once

#include <functional>

#include "core/config/options.h"
#include "sim/auto_exposure.h"
#include "sim/renderer.h"

namespace stepbench {

// What happens to light between the lens and the image. An effect that is 0 costs no time.
struct ColourCamera {
  Photosites sensor;
  double exposure_stops = 0;
  double flicker_stops = 0;
  double jump_stops = 0;
  double jump_chance = 0;
  double vignetting = 0;
  double shutter_s = 0;
  double readout_s = 0;
  AutoExposure auto_exposure;  // These two act only in uneven light.
  double glare = 0.6;

  void Declare(Options options);

  // `pose_after(seconds)` is world_from_camera a little before or after the rendering was drawn.
  // `random` is the same for all the frames of a sequence.
  [[nodiscard]] cv::Mat3b Photograph(const Rendering& rendering, const Lighting& lighting,
                                     const Intrinsics& camera,
                                     const std::function<Eigen::Isometry3d(double)>& pose_after,
                                     const Random& random, int frame) const;

  [[nodiscard]] double ExposureStops(const Random& random, int frame) const;
};

}  // namespace stepbench
