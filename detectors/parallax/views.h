#pragma once

#include <deque>
#include <vector>

#include <Eigen/Core>
#include <opencv2/core.hpp>

#include "core/pose.h"
#include "detectors/parallax/level_camera.h"

namespace stepbench {

// Images hold light rather than grey levels, since a pixel averages light: an edge blurred in grey
// levels would lie elsewhere. At this light, mid grey, one unit is one grey level. Elsewhere a grey
// level, like shot noise, grows about as the root of the light.
inline constexpr float kMidLight = 63;

// One frame, ready to be sampled between its pixels.
struct LightView {
  cv::Mat1f light;  // Smoothed, and twice the size of the pinhole image.
  PlanarPose odom_from_camera;
  Eigen::Isometry3d map_from_camera = Eigen::Isometry3d::Identity();  // Odometry, as refined.
  Eigen::Vector3d down_in_camera = Eigen::Vector3d::UnitY();
  Lean lean;
  Lean usual_lean;  // A running mean up to this view: the error of the calibrated mount.
};

[[nodiscard]] cv::Mat1f SmoothLight(const cv::Mat3b& pinhole);

// Takes a level ray to a pixel of `LightView::light`.
[[nodiscard]] Eigen::Matrix3d LightFromRay(const LevelCamera& camera, Lean lean,
                                           double yaw_rad = 0);

// Where a row of the present level image was in an earlier one that looks the same way.
struct RowInEarlier {
  int upper = 0;        // It falls between this row and the next,
  float down = 0;       // this far down.
  float first_col = 0;  // Where column 0 falls.
  float shrink = 1;     // Earlier columns for each present one; at most 1.
};

// How the camera has moved since an earlier view, in the axes of the present level camera.
struct Move {
  double right_m = 0;
  double ahead_m = 0;
  double yaw_rad = 0;  // To the right.

  [[nodiscard]] static Move Of(const Eigen::Isometry3d& earlier_from_present);
  [[nodiscard]] Eigen::Isometry3d EarlierFromPresent() const;

  // The size that a thing had in the earlier view, over its present size.
  [[nodiscard]] double Shrink(double distance_m) const { return 1 / (1 + ahead_m / distance_m); }

  [[nodiscard]] RowInEarlier Trace(const LevelCamera& camera, int row, double nearness) const;
};

// An earlier view, and what relates it to the present one.
struct ViewPair {
  LightView* earlier = nullptr;
  Move odometry;
  Move move;
};

// Keeps earlier views by travel rather than time, so that there is parallax at any speed, and a
// robot that stops keeps seeing what it saw.
class ViewHistory {
 public:
  explicit ViewHistory(std::vector<double> baselines_m) : baselines_m_(std::move(baselines_m)) {}

  // Where odometry puts a camera in the map.
  [[nodiscard]] Eigen::Isometry3d MapFromCamera(const PlanarPose& odom_from_camera) const;

  // A view from behind for each baseline, as far as there are any; the nearest first. They last
  // until the next `Add`.
  [[nodiscard]] std::vector<ViewPair> Pairs(const LightView& present);

  void Add(LightView view);

 private:
  std::vector<double> baselines_m_;  // Ascending.
  std::deque<LightView> views_;      // The latest first.
};

}  // namespace stepbench
