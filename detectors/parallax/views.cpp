#include "detectors/parallax/views.h"

#include <algorithm>
#include <cmath>

#include <opencv2/imgproc.hpp>

#include "detectors/common/earlier_frames.h"

namespace stepbench {
namespace {

constexpr float kGamma = 2.2F;
constexpr std::size_t kMostViews = 24;
constexpr double kWidestTurnRad = 0.7;    // Beyond it, two views share too little.
constexpr double kWidestTiltRad = 0.035;  // Beyond it, they stand on different slopes.

}  // namespace

cv::Mat1f SmoothLight(const cv::Mat3b& pinhole) {
  static const cv::Mat1f light_of_level = [] {
    cv::Mat1f light(1, 256);
    for (int level = 0; level < light.cols; ++level) {
      light(level) = kMidLight * std::pow((static_cast<float>(level) + 10) / 138, kGamma);
    }
    return light;
  }();
  cv::Mat3f colour;
  cv::LUT(pinhole, light_of_level, colour);
  cv::Mat1f grey;
  cv::cvtColor(colour, grey, cv::COLOR_BGR2GRAY);
  cv::Mat1f doubled;
  cv::pyrUp(grey, doubled);
  return doubled;
}

Eigen::Matrix3d LightFromRay(const LevelCamera& camera, Lean lean, double yaw_rad) {
  return Eigen::Vector3d(2, 2, 1).asDiagonal() * camera.PinholeFromRay(lean, yaw_rad);
}

Move Move::Of(const Eigen::Isometry3d& earlier_from_present) {
  const PlanarPose earlier = PlanarPose::Of(earlier_from_present.inverse());
  return {.right_m = earlier.y_m, .ahead_m = -earlier.x_m, .yaw_rad = earlier.yaw_rad};
}

Eigen::Isometry3d Move::EarlierFromPresent() const {
  return PlanarPose{.x_m = -ahead_m, .y_m = right_m, .yaw_rad = yaw_rad}.Isometry().inverse();
}

RowInEarlier Move::Trace(const LevelCamera& camera, int row, double nearness) const {
  const double rows_per_m = nearness / camera.height_m();
  const double shrink = Shrink(camera.AheadM(nearness));
  const double source_row = camera.horizon_row() + shrink * (row - camera.horizon_row());
  const int upper = std::min(static_cast<int>(source_row), camera.size().height - 2);
  return {.upper = upper,
          .down = static_cast<float>(source_row - upper),
          .first_col = static_cast<float>(camera.centre_col() * (1 - shrink) +
                                          shrink * right_m * rows_per_m),
          .shrink = static_cast<float>(shrink)};
}

Eigen::Isometry3d ViewHistory::MapFromCamera(const PlanarPose& odom_from_camera) const {
  if (views_.empty()) {
    return odom_from_camera.Isometry();
  }
  const LightView& last = views_.front();
  return last.map_from_camera * last.odom_from_camera.Isometry().inverse() *
         odom_from_camera.Isometry();
}

std::vector<ViewPair> ViewHistory::Pairs(const LightView& present) {
  std::vector<ViewPair> pairs;
  std::optional<ViewPair> farthest;  // Stands in for a baseline that has not been driven yet.
  for (LightView& view : views_) {
    const ViewPair pair{.earlier = &view,
                        .odometry = Move::Of(view.odom_from_camera.Isometry().inverse() *
                                             present.odom_from_camera.Isometry()),
                        .move = Move::Of(view.map_from_camera.inverse() * present.map_from_camera)};
    if (pairs.size() == baselines_m_.size() || std::abs(pair.odometry.yaw_rad) > kWidestTurnRad ||
        (view.down_in_camera - present.down_in_camera).norm() > kWidestTiltRad) {
      continue;
    }
    if (pair.odometry.ahead_m >= baselines_m_[pairs.size()]) {
      pairs.push_back(pair);
      farthest.reset();
    } else if (pair.odometry.ahead_m >= baselines_m_.front() / 2) {
      farthest = pair;
    }
  }
  if (farthest) {
    pairs.push_back(*farthest);
  }
  return pairs;
}

void ViewHistory::Add(LightView view) {
  // The latest view is always kept. The one before it stays only if it adds a new place.
  if (views_.size() >= 2 && TravelM(views_[0].odom_from_camera, views_[1].odom_from_camera) <
                                baselines_m_.back() / (kMostViews / 2.0)) {
    views_.pop_front();
  }
  views_.push_front(std::move(view));
  views_.resize(std::min(views_.size(), kMostViews));
}

}  // namespace stepbench
