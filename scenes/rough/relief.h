#pragma once

#include <memory>

#include "core/cache.h"
#include "scenes/material.h"
#include "scenes/mesh.h"

namespace stepbench {

// The shape of a rough floor: a square that repeats, as its texture does. It is cut into cells, and
// scenes are paved with rectangles of them, which all trials share.
class Relief {
 public:
  static constexpr int kCells = 16;  // Along a side.

  // `heights_m` lies as the texture does, and 0 is the floor's level. It is meshed in `quads` a
  // side, a multiple of kCells. `blades` are loose triangles in metres, with y = -v as in `Sheet`.
  Relief(const cv::Mat1f& heights_m, double side_m, int quads, Mesh blades = {});

  // Some of the cells, with rows along y, as a `ReliefPatch` has them.
  [[nodiscard]] std::shared_ptr<const Mesh> Patch(const cv::Rect& cells) const;

  [[nodiscard]] double side_m() const { return side_m_; }
  [[nodiscard]] float low_m() const { return low_m_; }
  [[nodiscard]] float high_m() const { return high_m_; }
  [[nodiscard]] double rms_m() const { return rms_m_; }

  // How far a slanting ray may get among its blades, if it has any, before it meets one.
  [[nodiscard]] float canopy_m() const {
    return blades_.triangles.empty() ? 0 : (high_m_ - low_m_) / 3;
  }

  // The share of its light that a point loses to its neighbours, for each metre that it lies below
  // the part that is mostly seen.
  [[nodiscard]] float dimming_per_m() const { return 0.9F / std::max(high_m_ - low_m_, 0.02F); }

 private:
  [[nodiscard]] Mesh Cut(const cv::Rect& cells) const;

  cv::Mat1f grid_m_;  // The heights of vertices, with the first row and column repeated last.
  Mesh blades_;
  double side_m_;
  float low_m_ = 0;
  float high_m_ = 0;
  double rms_m_ = 0;
  mutable Cache<cv::Rect, Mesh> patches_{4 * kCells * kCells};
};

}  // namespace stepbench
