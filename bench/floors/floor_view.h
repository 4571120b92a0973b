#pragma once

#include <cstdint>
#include <optional>

#include "core/frame.h"

namespace stepbench {

// The floor in one real depth image.
struct FloorView {
  // What a pixel sees. A hole, or a depth below the floor, is the sensor's fault and stays floor.
  enum Part : std::uint8_t { kOther = 0, kBesideOther = 1, kClear = 2 };

  Eigen::Vector3f plane;  // Its dot product with a pixel's ray is the floor's inverse depth there.
  cv::Mat1b parts;

  // With the base's origin under the camera, and its x axis along the camera's heading.
  [[nodiscard]] Eigen::Isometry3d BaseFromCamera() const;
};

// Takes the ground that the camera stands over or, given a mount, the level that is most like it.
// There is none if it fills too little of the image, or if it could as well be a wall.
[[nodiscard]] std::optional<FloorView> ViewFloor(const DepthImage& depth,
                                                 const std::optional<Eigen::Isometry3d>& mount);

[[nodiscard]] Eigen::Vector3f FloorPlaneOf(const Eigen::Isometry3d& base_from_camera);

// A mount, as a rig's keys give it.
struct Attitude {
  double height_m = 0;
  double pitch_down_deg = 0;
  double roll_deg = 0;

  [[nodiscard]] static Attitude Of(const Eigen::Isometry3d& base_from_camera);
  [[nodiscard]] Eigen::Isometry3d BaseFromCamera() const;
};

}  // namespace stepbench
