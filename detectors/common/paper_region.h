#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include "core/frame.h"

namespace stepbench {

// The IPM paper's region of interest, for any camera and mount. It is the middle three quarters of
// the columns, from the bottom of the image up to where the floor is 30 camera heights ahead. Two
// views of the floor look the same at any scale, so that row is as far below the horizon as theirs.
[[nodiscard]] inline std::array<double, 4> IpmPaperRegion(const Calibration& calibration) {
  constexpr double kReachInHeights = 30;
  const Intrinsics& camera = calibration.camera;
  const Eigen::Vector3d ray =
      calibration.base_from_camera.linear().transpose() * Eigen::Vector3d(kReachInHeights, 0, -1);
  // A lens model means nothing outside the image.
  const bool above_view = ray.y() < camera.Ray({camera.cx_px, 0}).y() * ray.z();
  const double top = above_view ? 0 : (camera.Project(ray).y() + 0.5) / camera.height_px;
  return {0.125, std::clamp(std::round(1000 * top) / 1000, 0.0, 0.95), 0.875, 1};
}

}  // namespace stepbench
