#pragma once

#include <array>
#include <functional>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include <Eigen/Core>
#include <opencv2/core.hpp>

#include "core/frame.h"
#include "core/task.h"
#include "core/zone.h"

namespace stepbench {

struct DetectorInfo {
  Task task = Task::kStepEdge;
  Channels inputs;
  bool stateless = false;    // Each frame stands alone, so unscored ones can be skipped.
  bool range_bound = false;  // It looks no farther than the zone's range, whatever it could see.
  // For a method that is made for one part of the view: the zone's region, where no rig gives one.
  std::array<double, 4> (*own_region)(const Calibration&) = nullptr;
};

struct Step {
  double height_m = 0;  // Positive up, negative down, as met from the camera's side.
  std::optional<double> height_stddev_m;
  std::vector<Eigen::Vector3d> edge_in_base;  // A polyline along the lip, where it is known.
};

// Square cells on the floor, laid out as in ROS: columns run along the base's x, and rows along y.
struct KeepOutGrid {
  cv::Mat1b cells;                                     // Not 0 where the robot must not drive.
  Eigen::Vector2d origin_m = Eigen::Vector2d::Zero();  // The outer corner of the first cell.
  double cell_m = 0.05;
};

struct Detection {
  // 0 to 255, positive from `kPositiveScore`. It has the size of the depth image if the detector
  // reads depth, and otherwise of the colour image. The task `keep-out` leaves it empty.
  cv::Mat1b score;
  // To the nearest thing found, ahead of the camera along the x axis of the base.
  std::optional<double> distance_m;
  std::vector<Step> steps;  // The best supported first.
  bool skipped = false;     // A trigger decided that the frame was not worth examining.

  // The answer to the task `keep-out`, in either form or both: x and y in the base's axes.
  std::vector<Eigen::Vector2f> points_in_base;
  KeepOutGrid grid;
};

// Takes 8-bit pictures of a detector's stages. It is empty when nobody is looking.
using StageSink = std::function<void(std::string_view name, const cv::Mat& picture)>;

class Detector {
 public:
  virtual ~Detector() = default;

  // Forgets earlier frames.
  virtual void StartSequence(const Calibration& calibration, const Zone& zone) = 0;

  // Finding nothing is a result, also on a frame without valid depth.
  [[nodiscard]] virtual Detection Detect(const Frame& frame, const StageSink& stages) = 0;
};

// A detector whose options are settled. Each thread makes its own instance.
struct DetectorFactory {
  DetectorInfo info;
  std::function<std::unique_ptr<Detector>()> make;
};

}  // namespace stepbench
