#pragma once

#include <array>

#include <opencv2/core.hpp>

#include "detectors/patch_cnn/weights.h"

namespace stepbench {

struct LabelledPatch {
  cv::Mat pixels;  // CV_32FC(channels), patch_px square. It may be a view into a larger image.
  PatchClass label = PatchClass::kPlane;
};

// The mean cross-entropy loss of a batch, and its derivative by every weight.
struct Gradient {
  double loss = 0;
  std::array<LayerWeights, 4> layers;
};

}  // namespace stepbench
