#pragma once

#include <optional>

#include <Eigen/Geometry>
#include <opencv2/core.hpp>

#include "core/camera.h"
#include "core/pose.h"

namespace stepbench {

// What the robot believes about its camera. The true mount may differ, and stays in the simulator.
struct Calibration {
  Intrinsics camera;
  Eigen::Isometry3d base_from_camera = Eigen::Isometry3d::Identity();
};

struct ColourImage {
  cv::Mat3b bgr;
  Intrinsics camera;
};

// Depth is camera z, never the length of the ray.
struct DepthImage {
  cv::Mat1w counts;  // 0 is invalid.
  double counts_per_m = 5000;
  Intrinsics camera;

  // Depth beyond the 16-bit range becomes invalid.
  [[nodiscard]] static DepthImage Quantise(const cv::Mat1f& depth_m, const Intrinsics& camera,
                                           double counts_per_m = 5000);
  [[nodiscard]] cv::Mat1f Metres() const;
};

// All that a detector sees of one instant. It is already quantised, so memory and disk agree.
struct Frame {
  double time_s = 0;
  std::optional<ColourImage> colour;
  std::optional<DepthImage> depth;
  PlanarPose odom_from_base;
  Eigen::Vector3d down_in_camera = Eigen::Vector3d::UnitY();  // The direction of gravity.
};

// Which images of a frame are wanted.
struct Channels {
  bool colour = false;
  bool depth = false;

  [[nodiscard]] Channels operator|(Channels other) const {
    return {.colour = colour || other.colour, .depth = depth || other.depth};
  }
};

}  // namespace stepbench
