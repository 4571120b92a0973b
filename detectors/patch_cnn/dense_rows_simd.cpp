#include "core/simd.h"
#include "detectors/patch_cnn/dense_rows.h"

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
constexpr int kBlockPx = HWY_TARGET == HWY_AVX3 ? 12 : 6;
constexpr std::ptrdiff_t kWideInputs = 32;  // Being known, it makes addresses constant offsets.

int GroupSize() { return 2 * static_cast<int>(hn::Lanes(Floats())); }

// One group of outputs for a block of pixels.
template <int Pixels>
struct Sums {
  hn::Vec<Floats> low[Pixels];
  hn::Vec<Floats> high[Pixels];

  HWY_INLINE Sums(hn::Vec<Floats> low_start, hn::Vec<Floats> high_start) {
#pragma GCC unroll 12
    for (int px = 0; px < Pixels; ++px) {
      low[px] = low_start;
      high[px] = high_start;
    }
  }

  // Adds one tap of the kernel, and returns the next.
  HWY_INLINE const float* Add(const float* kernel, const float* in, std::ptrdiff_t inputs) {
    const Floats d;
    const std::ptrdiff_t lanes = hn::Lanes(d);
#pragma GCC unroll 1
    for (int input = 0; input < inputs; ++input, kernel += 2 * lanes) {
      const auto low_weights = hn::LoadU(d, kernel);
      const auto high_weights = hn::LoadU(d, kernel + lanes);
#pragma GCC unroll 12
      for (int px = 0; px < Pixels; ++px) {
        const auto value = hn::Set(d, in[px * inputs + input]);
        low[px] = hn::MulAdd(value, low_weights, low[px]);
        high[px] = hn::MulAdd(value, high_weights, high[px]);
      }
    }
    return kernel;
  }

  HWY_INLINE void Store(float* out, std::ptrdiff_t stride) const {
    const Floats d;
#pragma GCC unroll 12
    for (int px = 0; px < Pixels; ++px) {
      hn::StoreU(low[px], d, out + px * stride);
      hn::StoreU(high[px], d, out + px * stride + hn::Lanes(d));
    }
  }
};

void Convolve(const DenseLayer& layer, std::span<const float* const> rows, int width_px,
              float* out) {
  const Floats d;
  const std::ptrdiff_t inputs = layer.inputs;
  for (std::ptrdiff_t output = 0; output < layer.outputs; output += GroupSize()) {
    const float* bias = &layer.bias[output];
    for (std::ptrdiff_t px = 0; px < width_px; px += kBlockPx) {
      Sums<kBlockPx> sums(hn::LoadU(d, bias), hn::LoadU(d, bias + hn::Lanes(d)));
      const float* kernel = layer.kernel[0] + output * inputs * layer.kernel_px * layer.kernel_px;
      for (const float* row : rows) {
        for (int column = 0; column < layer.kernel_px; ++column) {
          kernel = sums.Add(kernel, row + (px + column * layer.dilation_px) * inputs, inputs);
        }
      }
      sums.Store(out + px * layer.outputs + output, layer.outputs);
    }
  }
}

// Multiplies a small matrix by a column of vectors, and adds `start` to each product.
HWY_INLINE void MixVectors(const cv::Mat1f& matrix, hn::Vec<Floats> start, const float* in,
                           std::ptrdiff_t in_stride, float* out, std::ptrdiff_t out_stride) {
  const Floats d;
  const int rows = matrix.rows;
  const int cols = matrix.cols;
  const float* weights = matrix[0];
  hn::Vec<Floats> column[kMostPoints];
#pragma GCC unroll 8
  for (int i = 0; i < kMostPoints; ++i) {
    column[i] = i < cols ? hn::LoadU(d, in + i * in_stride) : hn::Zero(d);
  }
  for (int row = 0; row < rows; ++row, weights += cols) {
    auto sum = start;
#pragma GCC unroll 8
    for (int i = 0; i < kMostPoints; ++i) {
      sum = i < cols ? hn::MulAdd(hn::Set(d, weights[i]), column[i], sum) : sum;
    }
    hn::StoreU(sum, d, out + row * out_stride);
  }
}

void ToPoints(const DenseLayer& layer, std::span<const float* const> rows, int width_px,
              float* out) {
  const Floats d;
  const int quads = layer.QuadsIn(width_px);
  for (int quad = 0; quad < quads; ++quad) {
    const float* in = rows[0] + layer.FirstPixelOf(quad) * kWideInputs;
    for (int input = 0; input < kWideInputs; input += hn::Lanes(d)) {
      MixVectors(layer.points_from_inputs, hn::Zero(d), in + input, layer.dilation_px * kWideInputs,
                 out + quad * kWideInputs + input, quads * kWideInputs);
    }
  }
}

// At most `Quads` of the row's `quads`, from `first`.
template <int Quads>
HWY_INLINE void ConvolveQuadBlock(const DenseLayer& layer, std::span<const float* const> rows,
                                  int first, int quads, int output, float* out) {
  constexpr std::ptrdiff_t kWidestGroup = 32;
  const Floats d;
  const std::ptrdiff_t points = layer.points_from_inputs.rows;
  HWY_ALIGN float products[Quads][kMostPoints][kWidestGroup];
  const float* kernel = layer.kernel[0] + output * points * layer.kernel_px * kWideInputs;
  for (std::ptrdiff_t point = 0; point < points; ++point) {
    Sums<Quads> sums(hn::Zero(d), hn::Zero(d));
    for (const float* row : rows) {
      kernel = sums.Add(kernel, row + (point * quads + first) * kWideInputs, kWideInputs);
    }
    sums.Store(products[0][point], kMostPoints * kWidestGroup);
  }
  const std::ptrdiff_t outputs = layer.outputs;
  for (int quad = 0; quad < std::min(Quads, quads - first); ++quad) {
    float* pixel = out + layer.FirstPixelOf(first + quad) * outputs + output;
    for (int half = 0; half < GroupSize(); half += hn::Lanes(d)) {
      MixVectors(layer.outputs_from_points, hn::LoadU(d, &layer.bias[output + half]),
                 products[quad][0] + half, kWidestGroup, pixel + half, layer.dilation_px * outputs);
    }
  }
}

void ConvolveAtPoints(const DenseLayer& layer, std::span<const float* const> rows, int width_px,
                      float* out) {
  const int quads = layer.QuadsIn(width_px);
  for (int first = 0; first < quads; first += kBlockPx) {
    for (int output = 0; output < layer.outputs; output += GroupSize()) {
      if (quads - first > kBlockPx / 2) {
        ConvolveQuadBlock<kBlockPx>(layer, rows, first, quads, output, out);
      } else {
        ConvolveQuadBlock<kBlockPx / 2>(layer, rows, first, quads, output, out);
      }
    }
  }
}

// Several pixels and all classes at once, so that no sum waits for the one before.
void DotProducts(const DenseLayer& layer, std::span<const float* const> rows, int width_px,
                 float* out) {
  constexpr int kClasses = 3;
  constexpr int kPixels = kBlockPx / 2;
  const Floats d;
  const std::ptrdiff_t inputs = layer.inputs;
  const std::ptrdiff_t fan_in = inputs * layer.kernel_px * layer.kernel_px;
  for (int first = 0; first < width_px; first += kPixels) {
    hn::Vec<Floats> sums[kPixels * kClasses];
    std::ranges::fill(sums, hn::Zero(d));
    const float* kernel = layer.kernel[0];
    for (const float* row : rows) {
      for (int column = 0; column < layer.kernel_px; ++column, kernel += inputs) {
        const float* in = row + (first + column * layer.dilation_px) * inputs;
        for (int input = 0; input < inputs; input += hn::Lanes(d)) {
#pragma GCC unroll 18
          for (int i = 0; i < kPixels * kClasses; ++i) {
            sums[i] = hn::MulAdd(hn::LoadU(d, in + i / kClasses * inputs + input),
                                 hn::LoadU(d, kernel + i % kClasses * fan_in + input), sums[i]);
          }
        }
      }
    }
#pragma GCC unroll 18
    for (int i = 0; i < kPixels * kClasses; ++i) {
      if (first + i / kClasses < width_px) {
        *out++ = layer.bias[i % kClasses] + hn::GetLane(hn::SumOfLanes(d, sums[i]));
      }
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
HWY_EXPORT(ToPoints);
HWY_EXPORT(ConvolveAtPoints);
HWY_EXPORT(DotProducts);
HWY_EXPORT(Pool);

int ConvolutionGroup() { return HWY_DYNAMIC_DISPATCH(GroupSize)(); }

void ConvolveRow(const DenseLayer& layer, std::span<const float* const> rows, int width_px,
                 float* out) {
  HWY_DYNAMIC_DISPATCH(Convolve)(layer, rows, width_px, out);
}

void RowToPoints(const DenseLayer& layer, std::span<const float* const> rows, int width_px,
                 float* out) {
  HWY_DYNAMIC_DISPATCH(ToPoints)(layer, rows, width_px, out);
}

void ConvolveQuads(const DenseLayer& layer, std::span<const float* const> rows, int width_px,
                   float* out) {
  HWY_DYNAMIC_DISPATCH(ConvolveAtPoints)(layer, rows, width_px, out);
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
