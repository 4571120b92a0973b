#pragma once

#include <optional>

#include "core/zone.h"
#include "scenes/scene.h"
#include "sim/renderer.h"

namespace stepbench {

// What is really in each pixel.
struct FrameTruth {
  cv::Mat1b labels;    // `Label` values.
  cv::Mat1w target;    // 0, or the number of the hazard's stretch. Only scored pixels have one.
  cv::Mat1b lips;      // 255 along the visible upper edge of every step.
  cv::Mat1b scored;    // 255 within the zone's region and range.
  cv::Mat1b keep_out;  // 255 on what the robot cannot drive over, or reach without that.
  cv::Mat1w distant_target;  // As `target`, on a distant frame. It is empty on others.
};

// A view, and the direction in which its ranges are measured.
struct Viewpoint {
  View view;
  Eigen::Vector3d forward_in_world;
};

struct Sighting {
  std::optional<double> distance_m;  // To the nearest point within the region's columns.
  bool in_zone = false;
};

// Where a hazard's footprint lies, whether or not something hides it.
[[nodiscard]] Sighting Sight(const Polyline& footprint, const Viewpoint& viewpoint,
                             const Zone& zone);

[[nodiscard]] FrameTruth MakeTruth(const Scene& scene, const Rendering& rendering,
                                   const Viewpoint& viewpoint, const Zone& zone);

}  // namespace stepbench
