#pragma once

#include <optional>
#include <vector>

#include <Eigen/Geometry>

#include "core/frame.h"
#include "core/random.h"
#include "core/units.h"

namespace stepbench {

// In the camera's axes. The normal faces the camera, so `offset()` is the camera's height above the
// plane and `signedDistance(p)` is that of a point.
using Plane = Eigen::Hyperplane<float, 3>;

struct PlaneSearch {
  double inlier_m = 0.01;
  int trials = 500;
  int most_planes = 1;
  double least_share = 0.03;  // Of all the points, for a plane to count.
  // Planes whose normal is further than `max_tilt_rad` from `up_in_camera` are passed over.
  Eigen::Vector3f up_in_camera = -Eigen::Vector3f::UnitY();
  double max_tilt_rad = kPi;
};

// RANSAC with a least-squares polish: the plane that the points support best, then the best for the
// points that are left, and so on.
[[nodiscard]] std::vector<Plane> FindPlanes(std::vector<Eigen::Vector3f> points,
                                            const PlaneSearch& search, Random random);

// The planes in view that could be floors, with the ground that the camera stands over first. The
// image must be roughly upright. A wall that fills the view cannot be told from a floor seen from
// above.
[[nodiscard]] std::vector<Plane> FindFloors(const DepthImage& depth);

// `base_from_camera` from that ground, for a frame that comes without a mount.
[[nodiscard]] std::optional<Eigen::Isometry3d> EstimateMount(const DepthImage& depth);

}  // namespace stepbench
