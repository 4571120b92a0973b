#pragma once

#include <array>

#include <opencv2/core.hpp>

#include "detectors/patch_cnn/dense_rows.h"
#include "detectors/patch_cnn/weights.h"

namespace stepbench {

// Classifies every patch of an image at once. Overlapping patches share their convolutions: each
// pool keeps stride 1 and doubles the dilation of the layers after it. Threads may share one.
class DenseNetwork {
 public:
  // The architecture must be unpadded.
  explicit DenseNetwork(const Weights& weights);

  // Entry (y, x) holds the logits of the patch whose top left is (y, x) of `input`, so the result
  // is smaller by patch_px - 1 each way. Entries outside a `wanted` mask may be left at zero.
  [[nodiscard]] cv::Mat3f Classify(const cv::Mat& input, const cv::Mat1b& wanted = {}) const;

  [[nodiscard]] const Architecture& architecture() const { return architecture_; }

 private:
  Architecture architecture_;
  std::array<DenseLayer, 4> layers_;
};

}  // namespace stepbench
