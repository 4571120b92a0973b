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
  constexpr int kFractionBits = 16;
  constexpr float kUnitsPerPx = 1 << kFractionBits;
  constexpr float kFarOffPx = 4 * kWidestRowPx;
  constexpr float kUnseen = 0.2F;  // Between a match and a mismatch.
  const hn::CappedTag<float, 16> d;
  const hn::RebindToSigned<decltype(d)> di;
  const int lanes = static_cast<int>(hn::Lanes(d));
  const int width = static_cast<int>(weight.size());
  const auto one = hn::Set(d, 1);
  const auto last_lane = hn::Set(di, lanes - 1);

  HWY_ALIGN std::array<float, kWidestRowPx> sums;
  std::fill_n(sums.begin(), width, 0.0F);
  for (const RowMatch& match : matches) {
    const auto steps = hn::Iota(d, 0) * hn::Set(d, match.shrink);
    const auto down = hn::Set(d, match.down);
    const auto between_rows = [&](int at) HWY_ATTR {
      const auto upper = hn::LoadU(d, match.upper + at);
      return hn::MulAdd(down, hn::LoadU(d, match.lower + at) - upper, upper);
    };
    // In fixed point, which is much quicker to split than a float.
    const int step = static_cast<int>(match.shrink * kUnitsPerPx) * lanes;
    int start = static_cast<int>(std::clamp(match.first_col, -kFarOffPx, kFarOffPx) * kUnitsPerPx);
    for (int col = 0; col < width; col += lanes, start += step) {
      const int whole = std::clamp(start >> kFractionBits, -kRowPaddingPx, width);
      const auto fraction = hn::ConvertTo(d, hn::Set(di, start & ((1 << kFractionBits) - 1)));
      const auto place = hn::MulAdd(fraction, hn::Set(d, 1 / kUnitsPerPx), steps);
      const auto lane = hn::Min(hn::ConvertTo(di, place), last_lane);
      const auto shuffle = hn::IndicesFromVec(d, lane);
      const auto left = hn::TableLookupLanes(between_rows(whole), shuffle);
      const auto right = hn::TableLookupLanes(between_rows(whole + 1), shuffle);
      const auto error = hn::MulAdd(place - hn::ConvertTo(d, lane), right - left, left) -
                         hn::LoadU(d, match.present + col);
      const auto x = error * error * hn::LoadU(d, weight.data() + col);
      const auto mismatch = hn::IfThenElse(hn::IsNaN(x), hn::Set(d, kUnseen), x / (one + x));
      hn::Store(hn::Load(d, &sums[col]) + mismatch, d, &sums[col]);
    }
  }
  for (std::size_t strip = 0; strip < weight.size() / 4; ++strip) {
    strips[strip] =
        (sums[4 * strip] + sums[4 * strip + 1]) + (sums[4 * strip + 2] + sums[4 * strip + 3]);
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
