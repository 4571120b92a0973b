#pragma once

#include <span>
#include <vector>

#include <opencv2/core.hpp>

// The arithmetic of dense inference, for one row of output. A row holds its pixels one after
// another, each with all of its channels.

namespace stepbench {

// A row may be read and written this many pixels past its end.
inline constexpr int kRowSlackPx = 12;

// A layer with its weights in the order in which they are read.
struct DenseLayer {
  int outputs = 0;
  int inputs = 0;
  int kernel_px = 0;
  int dilation_px = 0;
  // [group of outputs][row][column][input][output in the group]
  cv::Mat1f kernel;  // OpenCV aligns it to a cache line.
  std::vector<float> bias;
};

// How many outputs `ConvolveRow` takes as a group on this processor. `LogitsRow` takes one.
[[nodiscard]] int ConvolutionGroup();

// `rows` holds the input row under each row of the kernel.
void ConvolveRow(const DenseLayer& layer, std::span<const float* const> rows, int width_px,
                 float* out);

// As `ConvolveRow`, for the last layer, whose three outputs would not fill a vector.
void LogitsRow(const DenseLayer& layer, std::span<const float* const> rows, int width_px,
               float* out);

// ReLU and 2x2 max pooling at stride 1, on two rows of `layer`'s output.
void PoolRow(const DenseLayer& layer, std::span<const float* const> rows, int width_px, float* out);

}  // namespace stepbench
