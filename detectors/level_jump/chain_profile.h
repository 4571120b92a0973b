#pragma once

#include <optional>
#include <span>
#include <vector>

#include "detectors/level_jump/edge_search.h"

namespace stepbench {

// Means over a link's lines, some way along the scan from it. All are NaN in a hole.
struct LinkMeans {
  float height_m = 0;
  float depth_m = 0;
  float along_m = 0;  // The rise from one line to the next, parallel to the link.
};

// The ground across a chain, worked out as far as it is asked for.
class ChainProfile {
 public:
  ChainProfile(const HeightScan& scan, std::span<const EdgeLink> links);

  [[nodiscard]] LinkMeans At(int link, int offset);

  // The rise over two cells from `offset` towards `direction`, as the mean over `reach` links on
  // each side too.
  [[nodiscard]] float PooledRiseM(int link, int offset, int direction, int reach);

 private:
  static constexpr int kKeptOffsets = 24;

  [[nodiscard]] LinkMeans Average(const EdgeLink& link, int offset) const;

  const HeightScan* scan_;
  std::span<const EdgeLink> links_;
  std::vector<std::optional<LinkMeans>> kept_;
};

}  // namespace stepbench
