#include "detectors/level_jump/chain_profile.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace stepbench {

ChainProfile::ChainProfile(const HeightScan& scan, std::span<const EdgeLink> links)
    : scan_(&scan), links_(links), kept_(links.size() * (2 * kKeptOffsets + 1)) {}

LinkMeans ChainProfile::At(int link, int offset) {
  if (std::abs(offset) > kKeptOffsets) {
    return Average(links_[link], offset);
  }
  std::optional<LinkMeans>& kept = kept_[link * (2 * kKeptOffsets + 1) + kKeptOffsets + offset];
  if (!kept) {
    kept = Average(links_[link], offset);
  }
  return *kept;
}

float ChainProfile::PooledRiseM(int link, int offset, int direction, int reach) {
  const int last = std::min(link + reach, static_cast<int>(links_.size()) - 1);
  float sum_m = 0;
  float count = 0;
  for (int i = std::max(0, link - reach); i <= last; ++i) {
    const float rise_m = At(i, offset + 2 * direction).height_m - At(i, offset).height_m;
    if (!std::isnan(rise_m)) {
      sum_m += rise_m;
      ++count;
    }
  }
  return count > 0 ? sum_m / count : std::numeric_limits<float>::quiet_NaN();
}

LinkMeans ChainProfile::Average(const EdgeLink& link, int offset) const {
  constexpr int kHalf = kStripLines / 2;
  std::array<float, 2> counts{};
  std::array<float, 2> heights_m{};
  float depths_m = 0;
  for (int line = 0; line < kStripLines; ++line) {
    const int row = link.strip * kStripLines + line;
    const int x = link.PlaceOn(line) + offset;
    if (x >= 0 && x < scan_->height_m.cols && !std::isnan(scan_->height_m(row, x))) {
      ++counts[line / kHalf];
      heights_m[line / kHalf] += scan_->height_m(row, x);
      depths_m += scan_->depth_m(row, x);
    }
  }
  const float count = counts[0] + counts[1];
  if (count <= kHalf) {
    constexpr float kHole = std::numeric_limits<float>::quiet_NaN();
    return {kHole, kHole, kHole};
  }
  return {.height_m = (heights_m[0] + heights_m[1]) / count,
          .depth_m = depths_m / count,
          .along_m = (heights_m[1] / counts[1] - heights_m[0] / counts[0]) / kHalf};
}

}  // namespace stepbench
