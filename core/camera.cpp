#include "core/camera.h"

#include <Eigen/Geometry>

#include "core/cache.h"

namespace stepbench {
namespace {

Eigen::Vector2d Distort(const std::array<double, 5>& distortion, const Eigen::Vector2d& p) {
  const auto [k1, k2, p1, p2, k3] = distortion;
  const double r2 = p.squaredNorm();
  const double xy = p.x() * p.y();
  const Eigen::Vector2d tangential(2 * p1 * xy + p2 * (r2 + 2 * p.x() * p.x()),
                                   2 * p2 * xy + p1 * (r2 + 2 * p.y() * p.y()));
  return (1 + r2 * (k1 + r2 * (k2 + r2 * k3))) * p + tangential;
}

// Newton's method. OpenCV's fixed-point iteration leaves tenths of a pixel on wide lenses.
Eigen::Vector2d Undistort(const std::array<double, 5>& distortion, const Eigen::Vector2d& target) {
  constexpr double kDelta = 1e-6;
  Eigen::Vector2d p = target;
  for (int iteration = 0; iteration < 20; ++iteration) {
    const Eigen::Vector2d at = Distort(distortion, p);
    if ((at - target).squaredNorm() < 1e-20) {
      break;
    }
    Eigen::Matrix2d jacobian;
    jacobian << Distort(distortion, {p.x() + kDelta, p.y()}) - at,
        Distort(distortion, {p.x(), p.y() + kDelta}) - at;
    p -= kDelta * jacobian.inverse() * (at - target);
  }
  return p;
}

}  // namespace

Intrinsics Intrinsics::Centred(cv::Size size, double focal_px) {
  return {.width_px = size.width,
          .height_px = size.height,
          .fx_px = focal_px,
          .fy_px = focal_px,
          .cx_px = (size.width - 1) / 2.0,
          .cy_px = (size.height - 1) / 2.0};
}

Eigen::Matrix3d Intrinsics::Matrix() const {
  return Eigen::Matrix3d{{fx_px, 0, cx_px}, {0, fy_px, cy_px}, {0, 0, 1}};
}

Intrinsics Intrinsics::WithoutDistortion() const {
  Intrinsics pinhole = *this;
  pinhole.distortion = {};
  return pinhole;
}

Intrinsics Intrinsics::Resized(cv::Size size) const {
  if (size == Size()) {
    return *this;
  }
  const double across = static_cast<double>(size.width) / width_px;
  const double down = static_cast<double>(size.height) / height_px;
  return {.width_px = size.width,
          .height_px = size.height,
          .fx_px = fx_px * across,
          .fy_px = fy_px * down,
          .cx_px = (cx_px + 0.5) * across - 0.5,
          .cy_px = (cy_px + 0.5) * down - 0.5,
          .distortion = distortion};
}

Eigen::Vector2d Intrinsics::Project(const Eigen::Vector3d& p_in_camera) const {
  const Eigen::Vector2d p = Distort(distortion, p_in_camera.hnormalized());
  return {fx_px * p.x() + cx_px, fy_px * p.y() + cy_px};
}

Eigen::Vector3d Intrinsics::Ray(const Eigen::Vector2d& pixel) const {
  const Eigen::Vector2d p((pixel.x() - cx_px) / fx_px, (pixel.y() - cy_px) / fy_px);
  return (Distorted() ? Undistort(distortion, p) : p).homogeneous();
}

std::shared_ptr<const PixelRays> RaysOf(const Intrinsics& camera) {
  static Cache<Intrinsics, PixelRays> cache(/*capacity=*/16);
  return cache.Get(camera, [&] {
    PixelRays rays{cv::Mat1f(camera.Size()), cv::Mat1f(camera.Size())};
    for (int row = 0; row < camera.height_px; ++row) {
      for (int col = 0; col < camera.width_px; ++col) {
        const Eigen::Vector3d ray = camera.Ray({col, row});
        rays.x(row, col) = static_cast<float>(ray.x());
        rays.y(row, col) = static_cast<float>(ray.y());
      }
    }
    return rays;
  });
}

}  // namespace stepbench
