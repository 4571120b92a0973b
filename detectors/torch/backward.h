#pragma once

#include <opencv2/core.hpp>

#include "detectors/patch_cnn/weights.h"

namespace stepbench {

// Rows of a kernel's derivative are padded to a multiple of this many floats, and a layer's input
// may be read that far past its end.
inline constexpr int kVectorFloats = 16;

// One layer's pass over one patch. The images are square, with channels last.
struct LayerPass {
  cv::Mat input;      // With its padding.
  cv::Mat convolved;  // Before pooling and ReLU.
};

// Adds one patch's share to the derivatives of the loss, given `by_output`, the derivative by the
// layer's output. Pooling and ReLU pass it on to about an eighth of the convolution's sums, and
// only those are visited. The last layer, whose output is one pixel, has neither.
//
// `kernel` and `by_kernel` have a row for each row of each output's kernel. `by_input` may be
// empty.
void AddLayerDerivatives(const LayerShape& shape, const cv::Mat1f& kernel, const LayerPass& pass,
                         const cv::Mat& by_output, cv::Mat1f& by_kernel, float* by_bias,
                         cv::Mat& by_input);

}  // namespace stepbench
