#pragma once

#include <span>
#include <vector>

#include <opencv2/core.hpp>

// The arithmetic of dense inference, for one row of output. A row holds its pixels one after
// another, each with all of its channels.
//
// The two wide layers use Winograd's minimal filtering along the row. A *quad* is four outputs, one
// dilation apart. Its 3 + k inputs are turned into the values of a polynomial at as many points,
// where convolving is one product a point: 8 or 7 in place of 20 or 16.

namespace stepbench {

inline constexpr int kQuadPx = 4;
inline constexpr int kMostPoints = 8;
inline constexpr int kRowSlackPx = 16;  // A row may be read and written this far past its end.

// A layer with its weights in the order in which they are read.
struct DenseLayer {
  int outputs = 0;
  int inputs = 0;
  int kernel_px = 0;
  int dilation_px = 0;
  // [group of outputs][row][column][input][output in the group], or for minimal filtering
  // [group of outputs][point][row][input][output in the group]
  cv::Mat1f kernel;  // OpenCV aligns it to a cache line.
  std::vector<float> bias;
  cv::Mat1f points_from_inputs;
  cv::Mat1f outputs_from_points;

  [[nodiscard]] int QuadsIn(int width_px) const {
    return cv::divUp(width_px, kQuadPx * dilation_px) * dilation_px;
  }
  [[nodiscard]] int FirstPixelOf(int quad) const {
    return quad / dilation_px * kQuadPx * dilation_px + quad % dilation_px;
  }
};

// How many outputs a convolution takes as a group on this processor. `LogitsRow` takes one.
[[nodiscard]] int ConvolutionGroup();

// In all of these, `rows` holds the input row under each row of the kernel, and `width_px` is that
// of the layer's output.
void ConvolveRow(const DenseLayer& layer, std::span<const float* const> rows, int width_px,
                 float* out);

// Turns one row into [point][quad][channel], which `ConvolveQuads` reads.
void RowToPoints(const DenseLayer& layer, std::span<const float* const> rows, int width_px,
                 float* out);
void ConvolveQuads(const DenseLayer& layer, std::span<const float* const> rows, int width_px,
                   float* out);

// As `ConvolveRow`, for the last layer, whose three outputs would not fill a vector.
void LogitsRow(const DenseLayer& layer, std::span<const float* const> rows, int width_px,
               float* out);

// ReLU and 2x2 max pooling at stride 1, on two rows of `layer`'s output.
void PoolRow(const DenseLayer& layer, std::span<const float* const> rows, int width_px, float* out);

}  // namespace stepbench
