#pragma once

#include <opencv2/core.hpp>

#include "detectors/ground_mask/mask_weights.h"

namespace stepbench {

// The network sees every image squeezed into this square, and answers at half of its size.
inline constexpr int kMaskInputPx = 128;

struct MaskExample {
  cv::Mat3b bgr;
  cv::Mat1b ground;  // 255 on ground.
};

struct MaskTraining {
  int updates = 10000;
  int batch = 8;
  double learning_rate = 0.003;  // At its peak, between a short rise and half a cosine.
};

}  // namespace stepbench
