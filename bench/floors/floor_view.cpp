#include "bench/floors/floor_view.h"

#include <opencv2/imgproc.hpp>

#include "bench/scoring/tolerance.h"
#include "core/median.h"
#include "detectors/common/ground_plane.h"
#include "detectors/common/point_cloud.h"
#include "sim/depth/inverse_depth.h"

namespace stepbench {
namespace {

constexpr double kLeastFloorShare = 0.06;

std::optional<Plane> ChooseFloor(const DepthImage& depth,
                                 const std::optional<Eigen::Isometry3d>& mount) {
  constexpr double kSteepestUntoldDeg = 70;
  for (const Plane& floor : FindFloors(depth)) {
    if (!mount) {
      return -floor.normal().z() < std::sin(Radians(kSteepestUntoldDeg)) ? std::optional(floor)
                                                                         : std::nullopt;
    }
    if (floor.normal().dot(-FloorPlaneOf(*mount).normalized()) > std::cos(Radians(30)) &&
        std::abs(std::log(floor.offset() / mount->translation().z())) < 0.3) {
      return floor;
    }
  }
  return std::nullopt;
}

// Least squares in inverse depth, where a sensor's errors are even, over what lies near the plane.
Eigen::Vector3f RefinePlane(Eigen::Vector3f plane, const DepthImage& depth) {
  const std::vector<Eigen::Vector3f> points = PointCloud(depth).Sample(depth.counts > 0, 8000);
  for (int pass = 0; pass < 4; ++pass) {
    const float tolerance = 0.02F + 0.004F * plane.norm();  // As a share of the camera's height.
    Eigen::Matrix3d moments = Eigen::Matrix3d::Zero();
    Eigen::Vector3d sums = Eigen::Vector3d::Zero();
    for (const Eigen::Vector3f& point : points) {
      const double miss = (plane.dot(point) - 1) / tolerance;
      const double weight = Square(std::max(0.0, 1 - Square(miss)));
      const Eigen::Vector3d ray = (point / point.z()).cast<double>();
      moments += weight * ray * ray.transpose();
      sums += weight * ray / point.z();
    }
    plane = moments.ldlt().solve(sums).cast<float>();
  }
  return plane;
}

// How far the floor strays from its plane, by how near it is. Only what lies below the plane is
// asked, since nothing stands there.
cv::Mat1f FloorScatter(const cv::Mat1f& height_m, const cv::Mat1f& floor_nearness) {
  constexpr int kBins = 12;
  constexpr int kEvery = 7;
  constexpr double kMedianOfHalfNormal = 0.6745;
  double nearest = 0;
  cv::minMaxLoc(floor_nearness, nullptr, &nearest);
  cv::Mat1b bins;
  floor_nearness.convertTo(bins, CV_8U, (kBins - 1) / nearest);
  std::array<std::vector<float>, kBins> depths_m;
  for (int i = 0; i < static_cast<int>(bins.total()); i += kEvery) {
    if (height_m(i) < 0) {
      depths_m[bins(i)].push_back(-height_m(i));
    }
  }
  cv::Mat1f by_bin = cv::Mat1f::zeros(1, 256);
  for (int bin = kBins - 1; bin >= 0; --bin) {
    const float own_m = depths_m[bin].size() < 50 ? 0 : Median(depths_m[bin]) / kMedianOfHalfNormal;
    by_bin(bin) = std::max(own_m, 0.8F * by_bin(bin + 1));
  }
  cv::Mat1f scatter_m;
  cv::LUT(bins, by_bin, scatter_m);
  return scatter_m;
}

// Whatever rises clearly above the floor, followed down to where it is lost in the floor's scatter.
// Bumps that never rise clearly are the sensor's, and are left in the floor.
cv::Mat1b ThingsOnFloor(const cv::Mat1f& nearness, const cv::Mat1f& floor_nearness,
                        float camera_height_m) {
  constexpr int kLeastPixels = 30;
  const cv::Mat1b measured = nearness > 0;
  cv::Mat1f height_m = camera_height_m * (nearness - floor_nearness) / cv::max(nearness, 1e-3);
  height_m.setTo(0, ~measured);
  const cv::Mat1f scatter_m = FloorScatter(height_m, floor_nearness);
  cv::blur(height_m, height_m, {5, 5});
  const auto above = [&](double deviations, double least_m, double most_m) -> cv::Mat1b {
    return height_m > cv::min(cv::max(deviations * scatter_m, least_m), most_m);
  };
  cv::Mat1i parts;
  std::vector<int> clear(cv::connectedComponents(above(2.5, 0.003, 0.025), parts));
  const cv::Mat1b high = above(6, 0.01, 0.06);
  for (int i = 0; i < static_cast<int>(parts.total()); ++i) {
    clear[parts[0][i]] += high[0][i] & 1;
  }
  cv::Mat1b things(parts.size());
  std::transform(parts[0], parts[0] + parts.total(), things[0],
                 [&](int part) { return clear[part] >= kLeastPixels ? 255 : 0; });
  return (things & measured) | (floor_nearness <= 0);
}

cv::Mat1f DistancePx(const cv::Mat1b& mask) {
  cv::Mat1f distance_px;
  cv::distanceTransform(~mask, distance_px, cv::DIST_L2, 3);
  return distance_px;
}

}  // namespace

Eigen::Isometry3d FloorView::BaseFromCamera() const {
  Eigen::Isometry3d base_from_camera(LevelFromCamera(plane.normalized().cast<double>()));
  base_from_camera.translation().z() = 1 / plane.norm();
  return base_from_camera;
}

std::optional<FloorView> ViewFloor(const DepthImage& depth,
                                   const std::optional<Eigen::Isometry3d>& mount) {
  const std::optional<Plane> rough = ChooseFloor(depth, mount);
  if (!rough) {
    return std::nullopt;
  }
  FloorView view{.plane = RefinePlane(-rough->normal() / rough->offset(), depth)};
  if (!view.plane.allFinite() || view.plane.isZero()) {
    return std::nullopt;
  }
  const auto rays = RaysOf(depth.camera);
  cv::Mat1f nearness = depth.Metres();
  InvertDepth(nearness, nearness);
  cv::Mat1f floor_nearness;
  cv::addWeighted(rays->x, view.plane.x(), rays->y, view.plane.y(), view.plane.z(), floor_nearness);

  // A hole belongs to whatever is nearer. The foot of a thing is not scored, as in a simulation.
  const cv::Mat1b things = ThingsOnFloor(nearness, floor_nearness, 1 / view.plane.norm());
  const cv::Mat1b measured_floor = (nearness > 0) & ~things;
  const cv::Mat1b other = DistancePx(things) <= DistancePx(measured_floor);
  const cv::Mat1b clear = DistancePx(other) > 2 * TolerancePx(other.size());
  view.parts = (~other & FloorView::kBesideOther) + (clear & FloorView::kBesideOther);
  return cv::countNonZero(clear & measured_floor) >= kLeastFloorShare * clear.total()
             ? std::optional(view)
             : std::nullopt;
}

Eigen::Vector3f FloorPlaneOf(const Eigen::Isometry3d& base_from_camera) {
  return (-base_from_camera.linear().row(2) / base_from_camera.translation().z()).cast<float>();
}

Attitude Attitude::Of(const Eigen::Isometry3d& base_from_camera) {
  const Eigen::Vector3d down = -base_from_camera.linear().row(2);
  return {base_from_camera.translation().z(), Degrees(std::asin(std::clamp(down.z(), -1.0, 1.0))),
          Degrees(std::atan2(down.x(), down.y()))};
}

Eigen::Isometry3d Attitude::BaseFromCamera() const {
  return stepbench::BaseFromCamera(height_m, Radians(pitch_down_deg), Radians(roll_deg));
}

}  // namespace stepbench
