#pragma once

#include <array>
#include <memory>
#include <span>
#include <string_view>

#include <Eigen/Core>
#include <opencv2/core.hpp>

namespace stepbench {

// One of OpenCV's models of a lens.
struct LensModel {
  std::string_view name;
  std::string_view ros_name;
  std::size_t terms = 0;

  bool operator==(const LensModel&) const = default;
};

inline constexpr LensModel kBrownLens = {"brown", "plumb_bob", 5};
inline constexpr LensModel kRationalLens = {"rational", "rational_polynomial", 8};
inline constexpr LensModel kFisheyeLens = {"fisheye", "equidistant", 4};

// A camera in OpenCV's conventions: x right, y down, z forward, pixel centres at integers.
struct Intrinsics {
  int width_px = 0;
  int height_px = 0;
  double fx_px = 0;
  double fy_px = 0;
  double cx_px = 0;
  double cy_px = 0;
  // Brown's k1, k2, p1, p2 and k3, then the rational model's k4 to k6. A fisheye has k1 to k4.
  std::array<double, 8> distortion = {};
  bool fisheye = false;

  // Square pixels, no distortion, and the principal point in the middle of the image.
  [[nodiscard]] static Intrinsics Centred(cv::Size size, double focal_px);

  [[nodiscard]] cv::Size Size() const { return {width_px, height_px}; }
  [[nodiscard]] bool Distorted() const { return fisheye || distortion != decltype(distortion){}; }
  [[nodiscard]] LensModel Lens() const;
  // As many of `distortion` as the lens has.
  [[nodiscard]] std::span<const double> Coefficients() const {
    return std::span(distortion).first(Lens().terms);
  }
  [[nodiscard]] Eigen::Matrix3d Matrix() const;
  [[nodiscard]] Intrinsics WithoutDistortion() const;

  // The same view after the image has been resized.
  [[nodiscard]] Intrinsics Resized(cv::Size size) const;

  [[nodiscard]] Eigen::Vector2d Project(const Eigen::Vector3d& p_in_camera) const;

  // The point at depth 1 that a pixel sees. A pixel beyond the reach of the lens model, or more
  // than 89 degrees off the axis, gets the nearest ray that there is.
  [[nodiscard]] Eigen::Vector3d Ray(const Eigen::Vector2d& pixel) const;

  bool operator==(const Intrinsics&) const = default;
};

// `Intrinsics::Ray` of every pixel centre.
struct PixelRays {
  cv::Mat1f x;
  cv::Mat1f y;

  [[nodiscard]] Eigen::Vector3f operator()(int row, int col) const {
    return {x(row, col), y(row, col), 1};
  }
};

// Made once for each camera, and shared.
[[nodiscard]] std::shared_ptr<const PixelRays> RaysOf(const Intrinsics& camera);

}  // namespace stepbench
