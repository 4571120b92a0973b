#pragma once

#include <vector>

#include <opencv2/core.hpp>

#include "core/config/options.h"
#include "core/pose.h"
#include "scenes/scene.h"

// What is true of a trial as seen from above, in metres. Detectors never see it.
namespace stepbench {

// The body that must not touch a hazard, and how it stops.
struct Robot {
  double width_m = 0;
  double overhang_m = 0;
  double height_m = 0;
  double latency_s = 0;
  double braking_mps2 = 0;
  bool add_detector_time = false;

  void Declare(Options options);
};

struct Waypoint {
  double time_s = 0;
  double travelled_m = 0;
  PlanarPose pose;  // Of the base.
};

// Where the robot would go if nothing stopped it.
struct Course {
  Robot robot;
  double camera_forward_m = 0;
  std::vector<Waypoint> frames;
  // From the start to beyond the hazard. It is empty unless the robot drives up to that.
  std::vector<Waypoint> way;
  std::vector<Eigen::Vector2d> hazard;  // The line that it must not reach. A control has none.
  bool all_keep_out = false;            // Detectors of the other tasks are scored as keep-out too.
};

// Where the robot may drive, in square cells with columns along the world's x.
struct KeepOutMap {
  enum Cell : std::uint8_t { kFree, kOther, kHazard };
  static constexpr double kCellM = 0.02;

  cv::Mat1b cells;
  Eigen::Vector2d origin_m;  // The middle of the first cell.

  // All free, around the frames and as far as `reach_m` from them.
  [[nodiscard]] static KeepOutMap Around(const std::vector<Waypoint>& frames, double reach_m);

  // Marks the hazard with the ground beyond it, and what else stands lower than `height_m`.
  void Add(const Scene& scene, double height_m);
};

}  // namespace stepbench
