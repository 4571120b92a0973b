#pragma once

#include <vector>

#include <Eigen/Geometry>
#include <opencv2/core.hpp>

#include "detectors/parallax/level_camera.h"
#include "detectors/parallax/surfaces.h"

namespace stepbench {

// What the last frame found off the floor, as points in the map.
class SceneMemory {
 public:
  void Remember(const LevelCamera& camera, const Eigen::Isometry3d& map_from_camera,
                const Surfaces& surfaces, const cv::Mat1b& stixels);

  // The nearness of those points in each row of each strip, and 0 where there is none.
  [[nodiscard]] cv::Mat1f Expect(const LevelCamera& camera,
                                 const Eigen::Isometry3d& map_from_camera) const;

 private:
  Eigen::Isometry3d map_from_camera_ = Eigen::Isometry3d::Identity();
  std::vector<Eigen::Vector3f> points_;  // Ahead of that camera, to its left and above it.
};

}  // namespace stepbench
