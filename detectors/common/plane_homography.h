#pragma once

#include <limits>

#include <Eigen/Geometry>
#include <opencv2/core.hpp>

#include "core/frame.h"

namespace stepbench {

// R - t n^T / d, which takes a ray of camera a to the ray of camera b that sees the same point of
// the plane n.p + d = 0. Between K and its inverse, this is Eq. 2 of the IPM paper.
[[nodiscard]] Eigen::Matrix3d PlaneHomography(const Eigen::Isometry3d& b_from_a,
                                              const Eigen::Hyperplane<double, 3>& plane_in_a);

// A world made of the floor and, if `wall_ahead_m` is finite, a vertical plane across the heading
// at that distance from the present camera.
struct PlanarWorld {
  double wall_ahead_m = std::numeric_limits<double>::infinity();
};

// Where each pixel of a region was in an earlier frame.
struct EarlierPixels {
  cv::Mat2f position;
  cv::Mat1b valid;  // 0 at or above the horizon, and where the earlier frame did not see the point.
};

// Eq. 1, from the present frame backward. Pixels become rays and rays pixels through the lens
// model, so a distorted image needs no resampling.
[[nodiscard]] EarlierPixels TraceBack(const Calibration& calibration, cv::Rect region,
                                      const Eigen::Isometry3d& earlier_base_from_base,
                                      PlanarWorld world = {});

}  // namespace stepbench
