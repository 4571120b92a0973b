#pragma once

#include <span>

#include <opencv2/core.hpp>

#include "detectors/parallax/level_camera.h"
#include "detectors/parallax/parallax_options.h"
#include "detectors/parallax/views.h"

namespace stepbench {

// Refines the moves and the leans until every earlier view lies on the present one. The floor gives
// the scale, and what stands above the horizon steadies the angles. `expected` is as for `PairFit`.
// Returns the deviation in grey levels of what still differs.
double AlignViews(const LevelCamera& camera, const AlignmentPriors& priors,
                  const cv::Mat1f& expected, LightView& present, std::span<ViewPair> pairs);

}  // namespace stepbench
