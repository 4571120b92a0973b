#include "detectors/patch_cnn/dense_rows.h"

#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SSE4 | HWY_AVX3_DL)
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "detectors/patch_cnn/dense_rows_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace stepbench::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

// Every layer's outputs are a multiple of two such vectors.
using Floats = hn::CappedTag<float, 16>;

// Two vectors of sums for each pixel of a block stay in registers: 24 of AVX-512's 32, or 12 of 16.
constexpr int kBlockPx = HWY_TARGET == HWY_AVX3 ? kRowSlackPx : kRowSlackPx / 2;

int GroupSize() { return 2 * static_cast<int>(hn::Lanes(Floats())); }

// A `KnownInputs` other than 0 turns the pixels' addresses into constant offsets.
template <int KnownInputs>
HWY_INLINE void ConvolveBlock(const DenseLayer& layer, std::span<const float* const> rows,
                              std::ptrdiff_t first_px, std::ptrdiff_t first_output, float* out) {
  const Floats d;
  const std::ptrdiff_t lanes = hn::Lanes(d);
  const std::ptrdiff_t inputs = KnownInputs != 0 ? KnownInputs : layer.inputs;
  hn::Vec<Floats> low[kBlockPx];
  hn::Vec<Floats> high[kBlockPx];
#pragma GCC unroll 12
  for (int px = 0; px < kBlockPx; ++px) {
    low[px] = hn::LoadU(d, &layer.bias[first_output]);
    high[px] = hn::LoadU(d, &layer.bias[first_output + lanes]);
  }
  const float* kernel = layer.kernel[0] + first_output * inputs * layer.kernel_px * layer.kernel_px;
  for (const float* row : rows) {
    for (int column = 0; column < layer.kernel_px; ++column) {
      const float* in = row + (first_px + column * layer.dilation_px) * inputs;
#pragma GCC unroll 1
      for (int input = 0; input < inputs; ++input, kernel += 2 * lanes) {
        const auto low_weights = hn::LoadU(d, kernel);
        const auto high_weights = hn::LoadU(d, kernel + lanes);
#pragma GCC unroll 12
        for (int px = 0; px < kBlockPx; ++px) {
          const auto value = hn::Set(d, in[px * inputs + input]);
          low[px] = hn::MulAdd(value, low_weights, low[px]);
          high[px] = hn::MulAdd(value, high_weights, high[px]);
        }
      }
    }
  }
  const std::ptrdiff_t outputs = layer.outputs;
#pragma GCC unroll 12
  for (int px = 0; px < kBlockPx; ++px) {
    hn::StoreU(low[px], d, out + (first_px + px) * outputs + first_output);
    hn::StoreU(high[px], d, out + (first_px + px) * outputs + first_output + lanes);
  }
}

void Convolve(const DenseLayer& layer, std::span<const float* const> rows, int width_px,
              float* out) {
  for (int output = 0; output < layer.outputs; output += GroupSize()) {
    for (int px = 0; px < width_px; px += kBlockPx) {
      if (layer.inputs == 32) {
        ConvolveBlock<32>(layer, rows, px, output, out);
      } else {
        ConvolveBlock<0>(layer, rows, px, output, out);
      }
    }
  }
}

void DotProducts(const DenseLayer& layer, std::span<const float* const> rows, int width_px,
                 float* out) {
  const Floats d;
  for (int px = 0; px < width_px; ++px) {
    const float* kernel = layer.kernel[0];
    for (const float bias : layer.bias) {
      auto sum = hn::Zero(d);
      for (const float* row : rows) {
        for (int column = 0; column < layer.kernel_px; ++column, kernel += layer.inputs) {
          const float* in = row + (px + column * layer.dilation_px) * layer.inputs;
          for (int input = 0; input < layer.inputs; input += hn::Lanes(d)) {
            sum = hn::MulAdd(hn::LoadU(d, in + input), hn::LoadU(d, kernel + input), sum);
          }
        }
      }
      *out++ = bias + hn::GetLane(hn::SumOfLanes(d, sum));
    }
  }
}

void Pool(const DenseLayer& layer, std::span<const float* const> rows, int width_px, float* out) {
  const Floats d;
  const int right = layer.dilation_px * layer.outputs;
  const int count = width_px * layer.outputs;
  for (int i = 0; i < count; i += hn::Lanes(d)) {
    auto largest = hn::Zero(d);
    for (const float* row : {rows[0], rows[1]}) {
      largest = hn::Max(largest, hn::Max(hn::LoadU(d, row + i), hn::LoadU(d, row + i + right)));
    }
    hn::StoreU(largest, d, out + i);
  }
}

}  // namespace stepbench::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stepbench {

HWY_EXPORT(GroupSize);
HWY_EXPORT(Convolve);
HWY_EXPORT(DotProducts);
HWY_EXPORT(Pool);

int ConvolutionGroup() { return HWY_DYNAMIC_DISPATCH(GroupSize)(); }

void ConvolveRow(const DenseLayer& layer, std::span<const float* const> rows, int width_px,
                 float* out) {
  HWY_DYNAMIC_DISPATCH(Convolve)(layer, rows, width_px, out);
}

void LogitsRow(const DenseLayer& layer, std::span<const float* const> rows, int width_px,
               float* out) {
  HWY_DYNAMIC_DISPATCH(DotProducts)(layer, rows, width_px, out);
}

void PoolRow(const DenseLayer& layer, std::span<const float* const> rows, int width_px,
             float* out) {
  HWY_DYNAMIC_DISPATCH(Pool)(layer, rows, width_px, out);
}

}  // namespace stepbench
#endif
