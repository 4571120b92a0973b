#pragma once

#include <array>
#include <span>
#include <vector>

#include <opencv2/core.hpp>

#include "detectors/patch_cnn/weights.h"

namespace stepbench {

struct LabelledPatch {
  cv::Mat pixels;  // CV_32FC(channels), patch_px square. It may be a view into a larger image.
  PatchClass label = PatchClass::kPlane;
};

// Runs the network on each patch by itself, as the paper does.
[[nodiscard]] std::vector<Logits> ClassifyPatches(const Weights& weights,
                                                  std::span<const cv::Mat> patches);

// The mean cross-entropy loss of a batch, and its derivative by every weight.
struct Gradient {
  double loss = 0;
  std::array<LayerWeights, 4> layers;
};

[[nodiscard]] Gradient LossGradient(const Weights& weights, std::span<const LabelledPatch> batch);

}  // namespace stepbench
