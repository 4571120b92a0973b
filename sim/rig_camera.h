#pragma once

#include "core/camera.h"
#include "core/config/options.h"
#include "core/random.h"

namespace stepbench {

// How far a real lens is from its calibration. Each is a deviation, fixed for a trial.
struct LensErrors {
  double focal = 0;
  double centre = 0;
  double distortion = 0;

  void Declare(Options options);
  [[nodiscard]] Intrinsics TrueCamera(Intrinsics believed, Random random) const;
};

// Reads the keys of [rig] that describe the image and the lens. `camera` is the preset's.
[[nodiscard]] Intrinsics ConfigureCamera(Options options, Intrinsics camera);

}  // namespace stepbench
