#pragma once

#include <functional>
#include <span>
#include <vector>

#include "detectors/ground_mask/mask_network.h"
#include "detectors/patch_cnn/network.h"

namespace stepbench {

// All that needs LibTorch, which is the folder torch/. No detector does at its default options.
struct TorchCalls {
  // Runs the network on each patch by itself, as the paper does.
  std::vector<Logits> (*classify_patches)(const Weights& weights, std::span<const cv::Mat> patches);
  Gradient (*loss_gradient)(const Weights& weights, std::span<const LabelledPatch> batch);

  // 255 where the colour image shows ground, and 0 elsewhere, scaled to `size`.
  cv::Mat1b (*segment_ground)(const MaskWeights& weights, const cv::Mat3b& bgr, cv::Size size);
  // Minimises the cross-entropy with Adam. `draw` makes an example from a stream, on any thread,
  // and `progress` is told each update's loss. The same arguments give the same bits at any thread
  // count.
  MaskWeights (*train_mask_network)(const std::function<MaskExample(Random)>& draw,
                                    const MaskTraining& training, Random random,
                                    const std::function<void(double)>& progress);
};

// False in a build of the detectors alone.
[[nodiscard]] bool HasTorch();

// Loads LibTorch the first time.
[[nodiscard]] const TorchCalls& Torch();

}  // namespace stepbench
