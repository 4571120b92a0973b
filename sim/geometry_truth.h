#pragma once

// Truth that stepbench does not score, for users who train or test other things on its frames.

#include <opencv2/core.hpp>

#include "sim/renderer.h"

namespace stepbench {

inline constexpr float kUnknownFlow = 1e10F;  // As Middlebury's files mark it.

// Unit normals in the camera's axes, facing it. They are 0 where there is no surface, or it is
// under two pixels wide.
[[nodiscard]] cv::Mat3f TrueNormals(const Rendering& rendering, const Intrinsics& camera);

// How far each pixel's point moves between two views, whether or not it is hidden in the second.
[[nodiscard]] cv::Mat2f TrueFlow(const cv::Mat1f& depth_m, const View& from, const View& to);

}  // namespace stepbench
