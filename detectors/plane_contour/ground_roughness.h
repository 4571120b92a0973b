#pragma once

#include <vector>

#include "detectors/common/ground_plane.h"
#include "detectors/common/point_cloud.h"

namespace stepbench {

// How far the ground's height strays from a smooth surface at each depth. Depth cameras err in
// blotches and bands as large as a tread, which look like steps until the rest of the ground is
// seen to be full of them.
class GroundRoughness {
 public:
  // Looks at the ground under `mask`, at scales up to `scale_m`.
  GroundRoughness(const PointCloud& cloud, const Plane& ground, const cv::Mat1b& mask,
                  double focal_px, double scale_m);

  // As a median absolute deviation.
  [[nodiscard]] float At(float depth_m) const;

 private:
  std::vector<float> by_band_m_;
};

}  // namespace stepbench
