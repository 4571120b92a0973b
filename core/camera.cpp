#include "core/camera.h"

#include <algorithm>
#include <cmath>
#include <thread>

#include <Eigen/Geometry>

#include "core/cache.h"
#include "core/units.h"

namespace stepbench {
namespace {

// Brown's model is the rational one with a denominator of 1.
Eigen::Vector2d DistortRational(const Intrinsics& camera, const Eigen::Vector2d& p) {
  const auto [k1, k2, p1, p2, k3, k4, k5, k6] = camera.distortion;
  const double r2 = p.squaredNorm();
  const double xy = p.x() * p.y();
  const Eigen::Vector2d tangential(2 * p1 * xy + p2 * (r2 + 2 * p.x() * p.x()),
                                   2 * p2 * xy + p1 * (r2 + 2 * p.y() * p.y()));
  const double radial =
      (1 + r2 * (k1 + r2 * (k2 + r2 * k3))) / (1 + r2 * (k4 + r2 * (k5 + r2 * k6)));
  return radial * p + tangential;
}

// Kannala and Brandt's polynomial. The length of `angle` is that of the ray from the axis.
Eigen::Vector2d DistortFisheye(const Intrinsics& camera, const Eigen::Vector2d& angle) {
  const auto& k = camera.distortion;
  const double a2 = angle.squaredNorm();
  return (1 + a2 * (k[0] + a2 * (k[1] + a2 * (k[2] + a2 * k[3])))) * angle;
}

// Newton's method. OpenCV's fixed-point iteration leaves tenths of a pixel on wide lenses. Steps
// are halved until they help, so where the model folds, the search ends at the fold.
Eigen::Vector2d Undistort(const Intrinsics& camera, const Eigen::Vector2d& target) {
  constexpr double kDelta = 1e-6;
  const auto distort = camera.fisheye ? DistortFisheye : DistortRational;
  Eigen::Vector2d p = target;
  Eigen::Vector2d at = distort(camera, p);
  for (int iteration = 0; iteration < 20 && (at - target).squaredNorm() >= 1e-20; ++iteration) {
    Eigen::Matrix2d jacobian;
    jacobian << distort(camera, {p.x() + kDelta, p.y()}) - at,
        distort(camera, {p.x(), p.y() + kDelta}) - at;
    Eigen::Vector2d step = kDelta * jacobian.inverse() * (at - target);
    const double miss = (at - target).squaredNorm();
    for (int halvings = 0;; ++halvings, step /= 2) {
      at = distort(camera, p - step);
      if ((at - target).squaredNorm() < miss && (p - step).dot(target) > 0) {
        break;
      }
      if (halvings == 8) {
        return p;
      }
    }
    p -= step;
  }
  return p;
}

// Such as a pinhole whose calibration is slightly out, of which every trial has a new one.
bool BendsSlightly(const Intrinsics& camera) {
  const double widest =
      std::hypot(std::max(camera.cx_px, camera.width_px - camera.cx_px) / camera.fx_px,
                 std::max(camera.cy_px, camera.height_px - camera.cy_px) / camera.fy_px);
  return !camera.fisheye &&
         camera.distortion == decltype(camera.distortion){camera.distortion[0]} &&
         std::abs(camera.distortion[0]) * Square(widest) < 0.02;
}

// The inverse of r (1 + k r^2) as a series in k r^2, which is then exact to a float's precision.
PixelRays SlightlyBentRays(const Intrinsics& camera) {
  PixelRays rays{cv::Mat1f(camera.Size()), cv::Mat1f(camera.Size())};
  for (int row = 0; row < camera.height_px; ++row) {
    const double y = (row - camera.cy_px) / camera.fy_px;
    for (int col = 0; col < camera.width_px; ++col) {
      const double x = (col - camera.cx_px) / camera.fx_px;
      const double u = camera.distortion[0] * (x * x + y * y);
      const double scale = 1 - u * (1 - u * (3 - u * (12 - u * (55 - u * 273))));
      rays.x(row, col) = static_cast<float>(scale * x);
      rays.y(row, col) = static_cast<float>(scale * y);
    }
  }
  return rays;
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

LensModel Intrinsics::Lens() const {
  if (fisheye) {
    return kFisheyeLens;
  }
  const bool divides = distortion[5] != 0 || distortion[6] != 0 || distortion[7] != 0;
  return divides ? kRationalLens : kBrownLens;
}

Eigen::Matrix3d Intrinsics::Matrix() const {
  return Eigen::Matrix3d{{fx_px, 0, cx_px}, {0, fy_px, cy_px}, {0, 0, 1}};
}

Intrinsics Intrinsics::WithoutDistortion() const {
  Intrinsics pinhole = *this;
  pinhole.distortion = {};
  pinhole.fisheye = false;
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
          .distortion = distortion,
          .fisheye = fisheye};
}

Eigen::Vector2d Intrinsics::Project(const Eigen::Vector3d& p_in_camera) const {
  const Eigen::Vector2d across = p_in_camera.head<2>();
  const Eigen::Vector2d p =
      fisheye
          ? DistortFisheye(*this, std::atan2(across.norm(), p_in_camera.z()) * across.normalized())
          : DistortRational(*this, p_in_camera.hnormalized());
  return {fx_px * p.x() + cx_px, fy_px * p.y() + cy_px};
}

Eigen::Vector3d Intrinsics::Ray(const Eigen::Vector2d& pixel) const {
  const Eigen::Vector2d p((pixel.x() - cx_px) / fx_px, (pixel.y() - cy_px) / fy_px);
  if (!fisheye) {
    return (Distorted() ? Undistort(*this, p) : p).homogeneous();
  }
  const Eigen::Vector2d angle = Undistort(*this, p);
  return (std::tan(std::min(angle.norm(), Radians(89))) * angle.normalized()).homogeneous();
}

std::shared_ptr<const PixelRays> RaysOf(const Intrinsics& camera) {
  static Cache<Intrinsics, PixelRays> cache(16 + 2 * std::thread::hardware_concurrency());
  return cache.Get(camera, [&] {
    if (BendsSlightly(camera)) {
      return SlightlyBentRays(camera);
    }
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
