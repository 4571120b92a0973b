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

using CloudPoints = std::vector<Eigen::Vector3f>;

// A floor's normal leans towards the top of the image, and a wall's to a side or to the bottom.
// Only a steep view leaves doubt, so floors are first sought among planes seen at a slant.
std::vector<Plane> FloorsAmong(const std::vector<Plane>& planes) {
  std::vector<Plane> floors;
  for (const auto& [least_deg, most_deg] : {std::pair(-40, 65), std::pair(65, 105)}) {
    for (const Plane& plane : planes) {
      const Eigen::Vector3f up = plane.normal();
      const double pitch_down_deg = Degrees(std::atan2(-up.z(), -up.y()));
      if (std::abs(up.x()) < std::sin(Radians(35)) && pitch_down_deg >= least_deg &&
          pitch_down_deg < most_deg) {
        floors.push_back(plane);
      }
    }
  }
  return floors;
}

// What a depth sensor's noise and ripple make of a flat floor.
float FloorToleranceM(const Plane& floor) { return std::max(0.006F, 0.015F * floor.offset()); }

double CountOnPlane(const Plane& plane, const CloudPoints& points, float tolerance_m) {
  return std::ranges::count_if(points,
                               [&](const auto& p) { return plane.absDistance(p) < tolerance_m; });
}

bool HoldsMost(const Plane& plane, const CloudPoints& points) {
  return 2 * CountOnPlane(plane, points, FloorToleranceM(plane)) > points.size();
}

// The strip of the view whose rays come down nearest to the camera's feet, in three parts.
struct Foreground {
  CloudPoints left;
  CloudPoints middle;
  CloudPoints right;
};

Foreground ForegroundOf(CloudPoints points, const Plane& level) {
  const Eigen::Matrix3f axes = LevelFromCamera(-level.normal().cast<double>()).cast<float>();
  std::erase_if(points, [&](const auto& p) { return axes.row(2).dot(p) >= 0; });
  const auto leftward = [&](const Eigen::Vector3f& p) { return axes.row(1).dot(p) / p.z(); };
  const auto ahead = [&](const Eigen::Vector3f& p) {
    return std::abs(axes.row(0).dot(p) / axes.row(2).dot(p));
  };
  std::ranges::sort(points, {}, leftward);
  const auto nearest_of_third = [&](std::size_t third) {
    CloudPoints part(points.begin() + third * points.size() / 3,
                     points.begin() + (third + 1) * points.size() / 3);
    std::ranges::sort(part, {}, ahead);
    part.resize(part.size() / 40);
    return part;
  };
  return {nearest_of_third(2), nearest_of_third(1), nearest_of_third(0)};
}

// A strip of floor may be too narrow to fix a plane, so it borrows the normal of a larger level.
// The foot of a wall or a riser is no strip: it has as many points just above it.
std::optional<Plane> LevelThrough(CloudPoints strip, const Plane& level, const CloudPoints& all) {
  if (strip.empty()) {
    return std::nullopt;
  }
  std::ranges::sort(strip, {}, [&](const auto& p) { return level.signedDistance(p); });
  const Plane plane(level.normal(), strip[strip.size() / 2]);
  const float tolerance_m = FloorToleranceM(plane);
  const Plane above(plane.normal(), plane.offset() - 2 * tolerance_m);
  const auto flatness = [&](const Plane& slab) { return CountOnPlane(slab, all, tolerance_m); };
  return flatness(plane) > 1.5 * flatness(above) ? std::optional(plane) : std::nullopt;
}

// The largest level may be a tread, a table or the road below a curb. The ground underfoot is the
// one that fills the middle of the foreground, unless that is a box with floor on both its sides.
Plane GroundUnderfoot(std::vector<Plane> floors, const CloudPoints& points) {
  const Plane largest = floors.front();
  const Foreground foreground = ForegroundOf(points, largest);
  if (const std::optional<Plane> strip = LevelThrough(foreground.middle, largest, points)) {
    floors.insert(floors.begin() + 1, *strip);
  }
  const auto ground = std::ranges::find_if(floors, [&](const Plane& floor) {
    return floor.normal().dot(largest.normal()) > std::cos(Radians(25)) &&
           HoldsMost(floor, foreground.middle);
  });
  if (ground == floors.end()) {
    return largest;
  }
  const bool is_box = ground->offset() < largest.offset() && HoldsMost(largest, foreground.left) &&
                      HoldsMost(largest, foreground.right);
  return is_box ? largest : *ground;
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

std::vector<Plane> FindFloors(const DepthImage& depth) {
  constexpr double kReliableDepthM = 6;
  const cv::Mat1b near = (depth.counts > 0) & (depth.counts < kReliableDepthM * depth.counts_per_m);
  const PointCloud cloud(depth);
  std::vector<Plane> floors = FloorsAmong(FindPlanes(
      cloud.Sample(near, 5000), {.inlier_m = 0.015, .trials = 1000, .most_planes = 6}, Random(0)));
  if (!floors.empty()) {
    floors.insert(floors.begin(), GroundUnderfoot(floors, cloud.Sample(near, 40000)));
  }
  return floors;
}

std::optional<Eigen::Isometry3d> EstimateMount(const DepthImage& depth) {
  const std::vector<Plane> floors = FindFloors(depth);
  if (floors.empty()) {
    return std::nullopt;
  }
  Eigen::Isometry3d base_from_camera(LevelFromCamera(-floors.front().normal().cast<double>()));
  base_from_camera.translation().z() = floors.front().offset();
  return base_from_camera;
}

}  // namespace stepbench
