#include "detectors/parallax/level_camera.h"

#include <algorithm>

#include <Eigen/Geometry>
#include <opencv2/imgproc.hpp>

namespace stepbench {
namespace {

constexpr int kRowsAboveHorizon = 56;  // Tall things show their outline there.
constexpr int kMostRowsBelowHorizon = 160;
constexpr int kLeastRowsBelowHorizon = 8;
constexpr int kSideMarginPx = 4;
constexpr int kWidthMultiplePx = 16;    // The widest vector of floats.
constexpr double kSteepestSlope = 3.0;  // Of a ray that the level camera holds.

cv::Matx33d ToMatx(const Eigen::Matrix3d& m) {
  return {m(0, 0), m(0, 1), m(0, 2), m(1, 0), m(1, 1), m(1, 2), m(2, 0), m(2, 1), m(2, 2)};
}

// Where `to` sees the ray of each pixel in an area of `from`.
cv::Mat2f PixelMap(const Intrinsics& from, cv::Rect area, const Intrinsics& to) {
  const auto rays = RaysOf(from);
  cv::Mat2f map(area.size());
  map.forEach([&](cv::Vec2f& place, const int* at) {
    const Eigen::Vector2f pixel =
        to.Project((*rays)(area.y + at[0], area.x + at[1]).cast<double>()).cast<float>();
    place = {pixel.x(), pixel.y()};
  });
  return map;
}

// The slopes, rightward and downward, of the rays through the region's corners.
Eigen::AlignedBox2d SlopesOf(const Intrinsics& camera, cv::Rect region,
                             const Eigen::Matrix3d& camera_from_level) {
  Eigen::AlignedBox2d slopes;
  for (const int row : {region.y, region.br().y - 1}) {
    for (const int col : {region.x, region.br().x - 1}) {
      const Eigen::Vector3d ray = camera_from_level.transpose() * camera.Ray({col, row});
      const Eigen::Vector2d slope = ray.head<2>() / std::max(ray.z(), 1e-3);
      slopes.extend(slope.cwiseMax(-kSteepestSlope).cwiseMin(kSteepestSlope));
    }
  }
  return slopes;
}

}  // namespace

LevelCamera::LevelCamera(const Calibration& calibration, const Zone& zone, int max_width_px)
    : camera_from_level_(calibration.base_from_camera.linear().transpose() *
                         BaseFromCamera(1, 0).linear()),
      region_(zone.Pixels(calibration.camera.Size())),
      height_m_(calibration.base_from_camera.translation().z()) {
  const Intrinsics& camera = calibration.camera;
  const double shrink = std::min(1.0, 1.0 * max_width_px / camera.width_px);
  const Intrinsics shrunk = camera.Resized(
      {cvRound(shrink * camera.width_px), std::max(1, cvRound(shrink * camera.height_px))});
  pinhole_ = shrunk.WithoutDistortion();
  if (camera.Distorted()) {
    undistortion_ = PixelMap(pinhole_, {{}, pinhole_.Size()}, shrunk);
  }
  region_in_pinhole_ = PixelMap(camera, region_, pinhole_);

  Eigen::AlignedBox2d slopes = SlopesOf(camera, region_, camera_from_level_);
  const double top_slope = slopes.min().y();
  slopes.extend(Eigen::Vector2d::Zero());  // Earlier views show everything nearer to that point.
  focal_px_ = std::min({pinhole_.fx_px, kMostRowsBelowHorizon / std::max(slopes.max().y(), 1e-3),
                        1.25 * max_width_px / std::max(slopes.sizes().x(), 1e-3)});
  const double width_px = focal_px_ * slopes.sizes().x() + 2 * kSideMarginPx;
  least_nearness_ = focal_px_ * top_slope;
  horizon_row_ = kRowsAboveHorizon;
  size_ = {kWidthMultiplePx * cvCeil(width_px / kWidthMultiplePx),
           horizon_row_ + std::max(kLeastRowsBelowHorizon, cvCeil(focal_px_ * slopes.max().y()))};
  centre_col_ = (size_.width - 1) / 2.0 - focal_px_ * slopes.center().x();
  blind_ = WarpToLevel(*this, cv::Mat1b::zeros(pinhole_.Size()), PinholeFromRay({}), 255) == 255;
}

Eigen::Matrix3d LevelCamera::Matrix() const {
  return Intrinsics{
      .fx_px = focal_px_, .fy_px = focal_px_, .cx_px = centre_col_, .cy_px = 1.0 * horizon_row_}
      .Matrix();
}

Eigen::Vector3f LevelCamera::PointOf(int row, int strip, double nearness) const {
  const Eigen::Vector3d ray((strip + 0.5) * kStripPx - 0.5 - centre_col_, row - horizon_row_,
                            focal_px_);
  return (ray * (height_m_ / nearness)).cast<float>();
}

cv::Mat3b LevelCamera::Pinhole(const cv::Mat3b& bgr) const {
  cv::Mat3b shrunk;
  cv::resize(bgr, shrunk, pinhole_.Size(), 0, 0, cv::INTER_AREA);
  if (undistortion_.empty()) {
    return shrunk;
  }
  cv::Mat3b pinhole;
  cv::remap(shrunk, pinhole, undistortion_, cv::noArray(), cv::INTER_CUBIC, cv::BORDER_REPLICATE);
  return pinhole;
}

Eigen::Matrix3d LevelCamera::PinholeFromRay(Lean lean, double yaw_rad) const {
  return pinhole_.Matrix() * camera_from_level_ *
         (Eigen::AngleAxisd(lean.pitch_rad, Eigen::Vector3d::UnitX()) *
          Eigen::AngleAxisd(lean.roll_rad, Eigen::Vector3d::UnitZ()) *
          Eigen::AngleAxisd(yaw_rad, Eigen::Vector3d::UnitY()))
             .toRotationMatrix();
}

cv::Mat2f LevelCamera::RegionInLevel(Lean lean) const {
  cv::Mat2f places;
  cv::perspectiveTransform(region_in_pinhole_, places,
                           ToMatx(Matrix() * PinholeFromRay(lean).inverse()));
  return places;
}

cv::Mat WarpToLevel(const LevelCamera& camera, const cv::Mat& image,
                    const Eigen::Matrix3d& image_from_ray, std::optional<double> outside) {
  cv::Mat level;
  cv::warpPerspective(image, level, ToMatx(image_from_ray * camera.Matrix().inverse()),
                      camera.size(), cv::INTER_LINEAR | cv::WARP_INVERSE_MAP,
                      outside ? cv::BORDER_CONSTANT : cv::BORDER_REPLICATE, outside.value_or(0));
  return level;
}

}  // namespace stepbench
