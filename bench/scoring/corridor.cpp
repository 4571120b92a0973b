#include "bench/scoring/corridor.h"

#include <set>

namespace stepbench {

using Eigen::Vector2d;

Corridor::Corridor(const Course& course, int frame, double reach_m)
    : course_(course),
      pose_(course.frames.at(frame).pose),
      middle_{{pose_.x_m, pose_.y_m}},
      along_m_{0} {
  constexpr double kSpacingM = 0.08;
  const double length_m = std::max(course.camera_forward_m + reach_m, kSpacingM);
  double yaw_rad = pose_.yaw_rad;
  for (const auto& [time_s, travelled_m, pose] : course.way) {
    const double along_m = travelled_m - course.frames[frame].travelled_m;
    if (along_m > along_m_.back() + kSpacingM && along_m < length_m - kSpacingM) {
      middle_.emplace_back(pose.x_m, pose.y_m);
      along_m_.push_back(along_m);
      yaw_rad = pose.yaw_rad;
    }
  }
  const Vector2d end = middle_.back() + (length_m - along_m_.back()) *
                                            Vector2d(std::cos(yaw_rad), std::sin(yaw_rad));
  middle_.push_back(end);
  along_m_.push_back(length_m);
  for (const Vector2d& point : middle_) {
    bounds_.extend(point - Vector2d::Constant(course.robot.width_m / 2));
    bounds_.extend(point + Vector2d::Constant(course.robot.width_m / 2));
  }
}

std::optional<double> Corridor::AlongM(const Vector2d& p_in_world) const {
  if (!bounds_.contains(p_in_world)) {
    return std::nullopt;
  }
  std::optional<double> along_m;
  double nearest_m = course_.robot.width_m / 2;
  for (std::size_t i = 1; i < middle_.size(); ++i) {
    const Vector2d leg = middle_[i] - middle_[i - 1];
    const double share = (p_in_world - middle_[i - 1]).dot(leg) / leg.squaredNorm();
    const double aside_m = (p_in_world - middle_[i - 1] - std::clamp(share, 0.0, 1.0) * leg).norm();
    if (aside_m <= nearest_m) {
      nearest_m = aside_m;
      along_m = std::lerp(along_m_[i - 1], along_m_[i], share);
    }
  }
  return along_m >= course_.camera_forward_m && along_m <= along_m_.back() ? along_m : std::nullopt;
}

WorldMarks Corridor::Holds(const Marks& marks_in_base) const {
  const Eigen::Isometry2d world_from_base =
      Eigen::Translation2d(pose_.x_m, pose_.y_m) * Eigen::Rotation2Dd(pose_.yaw_rad);
  std::set<std::pair<int, int>> taken;
  WorldMarks held;
  for (const Eigen::Vector2f& mark : marks_in_base) {
    const Vector2d p = world_from_base * mark.cast<double>();
    if (AlongM(p) &&
        taken.emplace(cvFloor(p.x() / KeepOutMap::kCellM), cvFloor(p.y() / KeepOutMap::kCellM))
            .second) {
      held.push_back(p);
    }
  }
  return held;
}

std::optional<double> Corridor::ToHazardM() const {
  constexpr double kStepM = 0.002;
  std::optional<double> nearest_m;
  for (std::size_t i = 1; i < course_.hazard.size(); ++i) {
    const Vector2d& from = course_.hazard[i - 1];
    const Vector2d& to = course_.hazard[i];
    const int steps = bounds_.intersects(Eigen::AlignedBox2d(from).extend(to))
                          ? 1 + cvCeil((to - from).norm() / kStepM)
                          : -1;
    for (int step = 0; step <= steps; ++step) {
      if (const std::optional<double> along_m = AlongM(from + (to - from) * step / steps)) {
        nearest_m = std::min(nearest_m.value_or(*along_m), *along_m);
      }
    }
  }
  return nearest_m;
}

Vector2d Corridor::PointAt(double along_m) const {
  const auto i =
      std::upper_bound(along_m_.begin() + 1, along_m_.end() - 1, along_m) - along_m_.begin();
  return middle_[i - 1] + (along_m - along_m_[i - 1]) / (along_m_[i] - along_m_[i - 1]) *
                              (middle_[i] - middle_[i - 1]);
}

}  // namespace stepbench
