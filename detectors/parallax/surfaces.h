#pragma once

#include <vector>

#include "detectors/parallax/level_camera.h"

namespace stepbench {

// What a pixel may show, by number: the floor, level tops at rising heights, and then upright
// surfaces from the farthest to the nearest.
class Surfaces {
 public:
  static constexpr int kFloor = 0;

  explicit Surfaces(const LevelCamera& camera);

  [[nodiscard]] int horizon_row() const { return horizon_row_; }
  [[nodiscard]] int count() const { return first_upright() + static_cast<int>(uprights_.size()); }
  [[nodiscard]] int first_upright() const { return static_cast<int>(levels_.size()); }
  [[nodiscard]] bool IsUpright(int surface) const { return surface >= first_upright(); }

  // Of the point that a row sees on a surface.
  [[nodiscard]] float Nearness(int surface, int row) const {
    return IsUpright(surface) ? uprights_[surface - first_upright()]
                              : static_cast<float>(row - horizon_row_) / (1 - levels_[surface]);
  }

  // Those that a row can see on or above the floor, the nearest first.
  [[nodiscard]] const std::vector<int>& SeenBy(int row) const { return seen_by_row_[row]; }

  [[nodiscard]] int UprightAt(float nearness) const;

 private:
  int horizon_row_;
  std::vector<float> levels_;    // Heights, as shares of the camera's.
  std::vector<float> uprights_;  // Nearnesses.
  std::vector<std::vector<int>> seen_by_row_;
};

}  // namespace stepbench
