#pragma once

#include <optional>

#include <opencv2/core.hpp>

#include "detectors/common/ground_plane.h"
#include "detectors/common/point_cloud.h"

namespace stepbench {

// What counts as a step between two treads, which are stretches of roughly level surface.
struct StepRule {
  double min_height_m = 0.01;
  double max_height_m = 0.3;
  double tread_m = 0.08;
  double max_slope_deg = 12;
  double roughness_factor = 10;
};

// A step, seen along one line of pixels.
struct Crossing {
  cv::Point near_edge;  // The last pixel of the tread on the camera's side.
  cv::Point far_edge;   // The first pixel of the other tread.
  double height_m = 0;  // Of the far tread above the near one.
};

// Walks both ways from a contour pixel along the unit vector `across`, and compares the first tread
// on each side. Heights are taken along the normal of `ground`.
[[nodiscard]] std::optional<Crossing> MeasureCrossing(const PointCloud& cloud, const Plane& ground,
                                                      double focal_px, cv::Point pixel,
                                                      cv::Point2f across, float ground_roughness_m,
                                                      const StepRule& rule);

}  // namespace stepbench
