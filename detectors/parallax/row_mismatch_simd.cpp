#include <algorithm>
#include <array>

#include "core/simd.h"
#include "detectors/parallax/row_mismatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "detectors/parallax/row_mismatch_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace stepbench::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// The earlier row is the smaller, so the pixels that one vector needs lie within one load, and a
// shuffle does the work of a gather.
void RowMismatchOnTarget(std::span<const RowMatch> matches, std::span<const float> weight,
                         float* strips) {
  constexpr int kBlockPx = 16;
  constexpr float kUnseen = 0.2F;  // Between a match and a mismatch.
  const hn::CappedTag<float, kBlockPx> d;
  const hn::RebindToSigned<decltype(d)> di;
  const int lanes = static_cast<int>(hn::Lanes(d));
  const int width = static_cast<int>(weight.size());
  const auto one = hn::Set(d, 1);
  const auto last_lane = hn::Set(di, lanes - 1);
  const auto last_start = static_cast<float>(width + kRowPaddingPx);

  for (int block = 0; block < width; block += kBlockPx) {
    HWY_ALIGN std::array<float, kBlockPx> sums;
    for (int col = block; col < block + kBlockPx; col += lanes) {
      auto sum = hn::Zero(d);
      for (const RowMatch& match : matches) {
        const float start =
            std::clamp(match.first_col + match.shrink * static_cast<float>(col) + kRowPaddingPx,
                       0.0F, last_start);
        const int whole = static_cast<int>(start);
        const auto between_rows = [&](int at) HWY_ATTR {
          const auto upper = hn::LoadU(d, match.upper + at);
          return hn::MulAdd(hn::Set(d, match.down), hn::LoadU(d, match.lower + at) - upper, upper);
        };
        const auto place = hn::MulAdd(hn::Iota(d, 0), hn::Set(d, match.shrink),
                                      hn::Set(d, start - static_cast<float>(whole)));
        const auto lane = hn::Min(hn::ConvertTo(di, place), last_lane);
        const auto shuffle = hn::IndicesFromVec(d, lane);
        const auto left = hn::TableLookupLanes(between_rows(whole - kRowPaddingPx), shuffle);
        const auto right = hn::TableLookupLanes(between_rows(whole - kRowPaddingPx + 1), shuffle);
        const auto error = hn::MulAdd(place - hn::ConvertTo(d, lane), right - left, left) -
                           hn::LoadU(d, match.present + col);
        const auto x = error * error * hn::LoadU(d, weight.data() + col);
        sum += hn::IfThenElse(hn::IsNaN(x), hn::Set(d, kUnseen), x / (one + x));
      }
      hn::Store(sum, d, sums.data() + (col - block));
    }
    for (std::size_t i = 0; i < kBlockPx; i += 4) {
      *strips++ = (sums[i] + sums[i + 1]) + (sums[i + 2] + sums[i + 3]);
    }
  }
}

}  // namespace stepbench::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stepbench {

HWY_EXPORT(RowMismatchOnTarget);

void RowMismatch(std::span<const RowMatch> matches, std::span<const float> weight, float* strips) {
  HWY_DYNAMIC_DISPATCH(RowMismatchOnTarget)(matches, weight, strips);
}

}  // namespace stepbench
#endif
