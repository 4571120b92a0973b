#include "detectors/common/ground_plane.h"

#include <algorithm>
#include <cmath>

#include <Eigen/Eigenvalues>

#include "detectors/common/point_cloud.h"

namespace stepbench {
namespace {

Plane PlaneFacingCamera(const Eigen::Vector3f& normal, const Eigen::Vector3f& point) {
  return {normal.dot(point) < 0 ? normal : Eigen::Vector3f(-normal), point};
}

std::optional<Plane> BestSampledPlane(const std::vector<Eigen::Vector3f>& points,
                                      const PlaneSearch& search, Random random) {
  const int count = static_cast<int>(points.size());
  // One column for each coordinate, so that counting is vectorised.
  const Eigen::ArrayX3f xyz = Eigen::Array3Xf::Map(points[0].data(), 3, count).transpose();
  std::optional<Plane> best;
  const auto limit = static_cast<float>(search.inlier_m);
  float most = 0;
  for (int trial = 0; trial < search.trials; ++trial) {
    const Eigen::Vector3f& a = points[random.Below(count)];
    const Eigen::Vector3f& b = points[random.Below(count)];
    const Eigen::Vector3f& c = points[random.Below(count)];
    const Eigen::Vector3f across = (b - a).cross(c - a);
    const Plane plane = PlaneFacingCamera(across.normalized(), a);
    const Eigen::Vector3f n = plane.normal();
    if (across.isZero(1e-8F) || n.dot(search.up_in_camera) < std::cos(search.max_tilt_rad)) {
      continue;
    }
    const auto heights =
        xyz.col(0) * n.x() + xyz.col(1) * n.y() + xyz.col(2) * n.z() + plane.offset();
    // Nearer points count for more. A plain count favours a plane tilted across a low step.
    if (const float support = (1 - heights.abs() / limit).max(0.0F).square().square().sum();
        support > most) {
      most = support;
      best = plane;
    }
  }
  return best;
}

Plane PolishPlane(const Plane& plane, const std::vector<Eigen::Vector3f>& points, double inlier_m) {
  Eigen::Matrix4d moments = Eigen::Matrix4d::Zero();
  for (const Eigen::Vector3f& point : points) {
    if (plane.absDistance(point) < inlier_m) {
      const Eigen::Vector4d p = point.cast<double>().homogeneous();
      moments += p * p.transpose();
    }
  }
  moments /= static_cast<double>(moments(3, 3));
  const Eigen::Vector3d mean = moments.topRightCorner<3, 1>();
  Eigen::SelfAdjointEigenSolver<Eigen::Matrix3d> solver;
  solver.computeDirect(moments.topLeftCorner<3, 3>() - mean * mean.transpose());
  return PlaneFacingCamera(solver.eigenvectors().col(0).cast<float>(), mean.cast<float>());
}

// A floor's normal leans towards the top of the image, and a wall's to a side or to the bottom.
// Only a steep view leaves doubt, so the floor is first sought among planes seen at a slant.
std::optional<Plane> PickFloor(const std::vector<Plane>& planes) {
  for (const double steepest_deg : {65, 105}) {
    for (const Plane& plane : planes) {
      const Eigen::Vector3f up = plane.normal();
      const double pitch_down_deg = Degrees(std::atan2(-up.z(), -up.y()));
      if (std::abs(up.x()) < std::sin(Radians(35)) && pitch_down_deg > -40 &&
          pitch_down_deg < steepest_deg) {
        return plane;
      }
    }
  }
  return std::nullopt;
}

}  // namespace

std::vector<Plane> FindPlanes(std::vector<Eigen::Vector3f> points, const PlaneSearch& search,
                              Random random) {
  const double least_points = std::max(3.0, search.least_share * points.size());
  std::vector<Plane> planes;
  while (std::ssize(planes) < search.most_planes && points.size() >= least_points) {
    const std::optional<Plane> sampled =
        BestSampledPlane(points, search, random.Fork(planes.size()));
    if (!sampled) {
      break;
    }
    Plane plane = *sampled;
    for (int pass = 0; pass < 3; ++pass) {
      // A narrow band keeps out the foot of a riser, which would tilt the plane.
      plane = PolishPlane(plane, points, search.inlier_m / 3);
    }
    const auto inlier = [&](const auto& point) {
      return plane.absDistance(point) < search.inlier_m;
    };
    if (std::erase_if(points, inlier) < least_points) {
      break;
    }
    planes.push_back(plane);
  }
  return planes;
}

std::optional<Eigen::Isometry3d> EstimateMount(const DepthImage& depth) {
  constexpr double kReliableDepthM = 6;
  const cv::Mat1b near = (depth.counts > 0) & (depth.counts < kReliableDepthM * depth.counts_per_m);
  const std::optional<Plane> floor =
      PickFloor(FindPlanes(PointCloud(depth).Sample(near, 5000),
                           {.inlier_m = 0.015, .trials = 1000, .most_planes = 6}, Random(0)));
  if (!floor) {
    return std::nullopt;
  }
  Eigen::Isometry3d base_from_camera(LevelFromCamera(-floor->normal().cast<double>()));
  base_from_camera.translation().z() = floor->offset();
  return base_from_camera;
}

}  // namespace stepbench
