#pragma once

#include <functional>
#include <vector>

#include <opencv2/core.hpp>

#include "detectors/ground_mask/mask_weights.h"

namespace stepbench {

// The network sees every image squeezed into this square, and answers at half of its size.
inline constexpr int kMaskInputPx = 128;

// 255 where the colour image shows ground, and 0 elsewhere, scaled to `size`.
[[nodiscard]] cv::Mat1b SegmentGround(const MaskWeights& weights, const cv::Mat3b& bgr,
                                      cv::Size size);

struct MaskExample {
  cv::Mat3b bgr;
  cv::Mat1b ground;  // 255 on ground.
};

struct MaskTraining {
  int updates = 10000;
  int batch = 8;
  double learning_rate = 0.003;  // At its peak, between a short rise and half a cosine.
};

// Minimises the cross-entropy with Adam. `draw` makes an example from a stream, on any thread, and
// `progress` is told each update's loss. The same arguments give the same bits at any thread count.
[[nodiscard]] MaskWeights TrainMaskNetwork(const std::function<MaskExample(Random)>& draw,
                                           const MaskTraining& training, Random random,
                                           const std::function<void(double)>& progress = {});

}  // namespace stepbench
