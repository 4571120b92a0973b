#pragma once

#include <Eigen/Core>
#include <opencv2/core.hpp>

#include "core/camera.h"

namespace stepbench {

// Takes the rays of one camera to another's, by way of the floor or a wall, whichever is met first.
struct RayTransfer {
  Eigen::Vector3d up;         // A ray descends if its dot product with this is negative,
  Eigen::Vector3d past_foot;  // and then meets the wall if that with this is positive.
  Eigen::Matrix3d via_floor;
  Eigen::Matrix3d via_wall;
  double widest_squared = 0;  // No ray is seen farther from the axis than this, at depth 1.
  Intrinsics pinhole;         // Projects the result. Its distortion is not applied.
};

// Both coordinates of a point that is not seen. It lies outside any image.
inline constexpr float kUnseenPx = -10000;

// Where each pixel of `region` lands.
[[nodiscard]] cv::Mat2f TransferRays(const RayTransfer& transfer, const PixelRays& rays,
                                     cv::Rect region);

}  // namespace stepbench
