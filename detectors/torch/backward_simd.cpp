#include "core/simd.h"
#include "detectors/torch/backward.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "detectors/torch/backward_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace stepbench::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

// A sum of the convolution that reached the output, and the loss's derivative by it.
struct Winner {
  int row;
  int col;
  int output;
  float slope;
};

// Free of branches, which the processor could not predict.
int FindWinners(const cv::Mat& convolved, const cv::Mat& by_output, int row, Winner* winners) {
  const int outputs = convolved.channels();
  const auto* slopes = by_output.ptr<float>(row);
  if (convolved.rows == 1) {
    for (int output = 0; output < outputs; ++output) {
      winners[output] = {0, 0, output, slopes[output]};
    }
    return outputs;
  }
  int count = 0;
  for (int col = 0; col < by_output.cols; ++col) {
    const auto* upper = convolved.ptr<float>(2 * row, 2 * col);
    const auto* lower = convolved.ptr<float>(2 * row + 1, 2 * col);
    for (int output = 0; output < outputs; ++output) {
      const std::array best = {std::max(upper[output], upper[output + outputs]),
                               std::max(lower[output], lower[output + outputs])};
      const int down = static_cast<int>(best[1] > best[0]);
      const float* pair = upper + down * (lower - upper) + output;
      const int right = static_cast<int>(pair[outputs] > pair[0]);
      const float slope = *slopes++;
      winners[count] = {2 * row + down, 2 * col + right, output, slope};
      count += static_cast<int>(best[down] > 0) & static_cast<int>(slope != 0);
    }
  }
  return count;
}

// Strides are in floats, and `width` is a multiple of `kVectorFloats`.
HWY_INLINE void AddScaledRows(float scale, const float* from, std::ptrdiff_t from_stride, float* to,
                              std::ptrdiff_t to_stride, int rows, int width) {
  const hn::CappedTag<float, kVectorFloats> d;
  const auto factor = hn::Set(d, scale);
  for (int row = 0; row < rows; ++row, from += from_stride, to += to_stride) {
    for (int i = 0; i < width; i += hn::Lanes(d)) {
      hn::StoreU(hn::MulAdd(factor, hn::LoadU(d, from + i), hn::LoadU(d, to + i)), d, to + i);
    }
  }
}

void Backward(const LayerShape& shape, const cv::Mat1f& kernel, const LayerPass& pass,
              const cv::Mat& by_output, cv::Mat1f& by_kernel, float* by_bias, cv::Mat& by_input) {
  const int side = shape.kernel_px;
  const int width = by_kernel.cols;
  const int stride = pass.input.cols * shape.inputs;
  const auto* input = pass.input.ptr<float>();
  const auto* weights = kernel.ptr<float>();
  auto* by_weights = by_kernel.ptr<float>();
  auto* by_inputs = by_input.empty() ? nullptr : by_input.ptr<float>();
  std::vector<Winner> winners(static_cast<std::size_t>(by_output.cols) * shape.outputs);
  for (int row = 0; row < by_output.rows; ++row) {
    const int count = FindWinners(pass.convolved, by_output, row, winners.data());
    for (int i = 0; i < count; ++i) {
      const Winner winner = winners[i];
      const int window = winner.row * stride + winner.col * shape.inputs;
      const int filter = winner.output * side * width;
      by_bias[winner.output] += winner.slope;
      AddScaledRows(winner.slope, input + window, stride, by_weights + filter, width, side, width);
      if (by_inputs != nullptr) {
        AddScaledRows(winner.slope, weights + filter, width, by_inputs + window, stride, side,
                      width);
      }
    }
  }
}

}  // namespace stepbench::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stepbench {

HWY_EXPORT(Backward);

void AddLayerDerivatives(const LayerShape& shape, const cv::Mat1f& kernel, const LayerPass& pass,
                         const cv::Mat& by_output, cv::Mat1f& by_kernel, float* by_bias,
                         cv::Mat& by_input) {
  CV_Assert(by_input.empty() || kernel.size() == by_kernel.size());
  HWY_DYNAMIC_DISPATCH(Backward)(shape, kernel, pass, by_output, by_kernel, by_bias, by_input);
}

}  // namespace stepbench
#endif
