#pragma once

#include "core/random.h"
#include "detectors/common/point_cloud.h"

namespace stepbench {

// The paper's section 4.3 to the letter: of planes through three points of the ball around
// `centre`, the one with the most points within 1 cm. `window` holds the ball's pixels. The normal
// may face either way, and is zero if there is no plane.
[[nodiscard]] Eigen::Vector3d RansacNormal(const PointCloud& cloud, const Eigen::Vector3f& centre,
                                           float radius_m, cv::Rect window, Random random);

}  // namespace stepbench
