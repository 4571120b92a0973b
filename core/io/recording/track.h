#pragma once

#include <algorithm>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include <Eigen/Geometry>

#include "core/median.h"

namespace stepbench {

[[nodiscard]] inline Eigen::Isometry3d Between(const Eigen::Isometry3d& a,
                                               const Eigen::Isometry3d& b, double share) {
  return Eigen::Translation3d((1 - share) * a.translation() + share * b.translation()) *
         Eigen::Quaterniond(a.linear()).slerp(share, Eigen::Quaterniond(b.linear()));
}

// Of directions.
[[nodiscard]] inline Eigen::Vector3d Between(const Eigen::Vector3d& a, const Eigen::Vector3d& b,
                                             double share) {
  return ((1 - share) * a + share * b).normalized();
}

// Samples of something that changes smoothly, by their time in seconds. There is at least one.
template <typename Sample>
class Track {
 public:
  explicit Track(std::map<double, Sample> samples) : samples_(std::move(samples)) {
    std::vector<double> periods_s = {0};
    for (auto next = samples_.begin(); ++next != samples_.end();) {
      periods_s.push_back(next->first - std::prev(next)->first);
    }
    longest_gap_s_ = std::max(0.5, 5 * Median(periods_s));
  }

  [[nodiscard]] const std::map<double, Sample>& samples() const { return samples_; }
  [[nodiscard]] double StartTime() const { return samples_.begin()->first; }
  [[nodiscard]] double EndTime() const { return samples_.rbegin()->first; }

  // Interpolated. There is nothing outside the samples, or in a dropout of more than half a second
  // and five usual periods.
  [[nodiscard]] std::optional<Sample> At(double time_s) const {
    constexpr double kSameTimeS = 2e-6;  // Files give times to a microsecond.
    const auto after = samples_.lower_bound(time_s - kSameTimeS);
    if (after != samples_.end() && after->first <= time_s + kSameTimeS) {
      return after->second;
    }
    if (after == samples_.begin() || after == samples_.end()) {
      return std::nullopt;
    }
    const auto& [before_s, before] = *std::prev(after);
    const double gap_s = after->first - before_s;
    if (gap_s > longest_gap_s_) {
      return std::nullopt;
    }
    return Between(before, after->second, (time_s - before_s) / gap_s);
  }

 private:
  std::map<double, Sample> samples_;
  double longest_gap_s_ = 0;
};

using PoseTrack = Track<Eigen::Isometry3d>;
using GravityTrack = Track<Eigen::Vector3d>;

}  // namespace stepbench
