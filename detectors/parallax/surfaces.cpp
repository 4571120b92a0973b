#include "detectors/parallax/surfaces.h"

#include <algorithm>
#include <functional>

namespace stepbench {

Surfaces::Surfaces(const LevelCamera& camera)
    : horizon_row_(camera.horizon_row()),
      levels_{0, 0.03F, 0.06F, 0.09F, 0.125F, 0.16F, 0.2F, 0.25F, 0.3F, 0.36F, 0.43F, 0.5F} {
  // Neighbours differ by about a pixel of parallax at the side of the image. The last lie under
  // the image, for things whose foot is already out of sight.
  const double nearest = 1.15 * (camera.size().height - horizon_row_);
  for (int rows = 0; rows < nearest; rows += std::max(1, cvRound((rows + 0.5) / 24))) {
    uprights_.push_back(static_cast<float>(rows) + 0.5F);
  }

  for (int row = 0; row < camera.size().height; ++row) {
    std::vector<int>& seen = seen_by_row_.emplace_back();
    const auto floor_nearness = static_cast<float>(std::max(0, row - horizon_row_));
    for (int surface = 0; surface < count(); ++surface) {
      const float nearness = Nearness(surface, row);
      if (nearness > 0 && nearness >= floor_nearness && nearness <= uprights_.back()) {
        seen.push_back(surface);
      }
    }
    std::ranges::stable_sort(seen, std::greater(), [&](int s) { return Nearness(s, row); });
  }
}

int Surfaces::UprightAt(float nearness) const {
  const auto above = std::lower_bound(uprights_.begin() + 1, uprights_.end() - 1, nearness);
  const auto found = *above - nearness <= nearness - above[-1] ? above : above - 1;
  return first_upright() + static_cast<int>(found - uprights_.begin());
}

}  // namespace stepbench
