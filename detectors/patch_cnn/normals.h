#pragma once

#include <opencv2/core.hpp>

#include "core/frame.h"

namespace stepbench {

inline constexpr float kNormalRadiusM = 0.1F;

// Unit normals of the least-squares planes through the points within `kNormalRadiusM`, for a
// rectangle inside the image. They face the camera, in the axes of `LevelFromCamera`, so a floor is
// (0, 0, 1). They are zero where there is no depth or no plane. `area` does not affect the values.
// With `ransac`, the planes are those of `RansacNormal`.
[[nodiscard]] cv::Mat3f SurfaceNormals(const DepthImage& depth,
                                       const Eigen::Vector3d& down_in_camera, cv::Rect area,
                                       bool ransac = false);

}  // namespace stepbench
