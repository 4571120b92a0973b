#include "detectors/plane_contour/crossing.h"

#include <algorithm>
#include <cmath>
#include <span>

#include "core/median.h"

namespace stepbench {
namespace {

constexpr int kLeastTreadPx = 5;

struct ProfilePoint {
  cv::Point pixel;
  float height_m = 0;
  Eigen::Vector3f foot;  // The point below it on the ground plane.
};

bool Steep(const ProfilePoint& a, const ProfilePoint& b) {
  return std::abs(a.height_m - b.height_m) > (a.foot - b.foot).norm();
}

struct Tread {
  std::vector<ProfilePoint> way;  // From the contour to the tread's far end.
  float height_m = 0;
  float roughness_m = 0;  // Median absolute deviation.
  float range_m = 0;      // Along the ground, from the camera to the tread's middle.
};

// The points between which the profile leaves the near tread's level and reaches the far one's.
std::pair<ProfilePoint, ProfilePoint> FindEdges(const Tread& near, const Tread& far) {
  const float tolerance_m = 0.15F * std::abs(far.height_m - near.height_m);
  const auto miss = [tolerance_m](const Tread& tread) {
    return [tolerance_m, level_m = tread.height_m](const ProfilePoint& point) {
      return std::max(std::abs(point.height_m - level_m), tolerance_m);
    };
  };
  std::vector<ProfilePoint> profile(near.way.rbegin(), near.way.rend());
  profile.insert(profile.end(), far.way.begin(), far.way.end());
  const auto reached = std::ranges::min_element(profile, {}, miss(far));
  const auto left =
      std::ranges::min_element(std::reverse_iterator(reached + 1), profile.rend(), {}, miss(near));
  return {*left, *reached};
}

class TreadFinder {
 public:
  TreadFinder(const PointCloud& cloud, const Plane& ground, const StepRule& rule)
      : cloud_(cloud),
        ground_(ground),
        rule_(rule),
        max_rise_m_(rule.tread_m * std::tan(Radians(rule.max_slope_deg))) {}

  // Slides a window, over which the height hardly changes, outwards until it is as long as a tread.
  [[nodiscard]] std::optional<Tread> Find(cv::Point start, cv::Point2f direction,
                                          int reach_px) const {
    std::vector<ProfilePoint> way;
    std::size_t first = 0;
    // A riser can cast a narrow shadow in the depth image. Wide holes could hide anything.
    for (int i = 0; i <= reach_px && i - std::ssize(way) <= reach_px / 10; ++i) {
      const cv::Point pixel = start + cv::Point(direction * i);
      if (!cloud_.Valid(pixel)) {
        continue;
      }
      way.push_back(
          {pixel, ground_.signedDistance(cloud_(pixel)), ground_.projection(cloud_(pixel))});
      if (way.back().height_m - way.front().height_m > rule_.max_height_m + max_rise_m_) {
        break;
      }
      while (std::abs(way.back().height_m - way[first].height_m) > max_rise_m_ ||
             (first + 1 < way.size() && Steep(way[first], way[first + 1]))) {
        ++first;
      }
      const std::span<const ProfilePoint> window = std::span(way).subspan(first);
      if (window.size() >= kLeastTreadPx &&
          (window.back().foot - window.front().foot).norm() >= rule_.tread_m) {
        if (FacesUp(window)) {
          return Summarise(way, window);
        }
        first += window.size() / 2;
      }
    }
    return std::nullopt;
  }

 private:
  // A line along a wall is level too, so the surface must also be level across the window.
  [[nodiscard]] bool FacesUp(std::span<const ProfilePoint> window) const {
    const cv::Point along = window.back().pixel - window.front().pixel;
    const cv::Point middle = window[window.size() / 2].pixel;
    const cv::Point aside(-along.y / 2, along.x / 2);
    if (!cloud_.Valid(middle + aside) || !cloud_.Valid(middle - aside)) {
      return false;
    }
    const Eigen::Vector3f normal = (cloud_(window.back().pixel) - cloud_(window.front().pixel))
                                       .cross(cloud_(middle + aside) - cloud_(middle - aside));
    // Four points give a noisy normal, hence the wider limit.
    return std::abs(normal.normalized().dot(ground_.normal())) >
           std::cos(Radians(2 * rule_.max_slope_deg));
  }

  [[nodiscard]] Tread Summarise(const std::vector<ProfilePoint>& way,
                                std::span<const ProfilePoint> window) const {
    std::vector<float> values(window.size());
    std::ranges::transform(window, values.begin(), &ProfilePoint::height_m);
    const float height_m = Median(values);
    for (float& value : values) {
      value = std::abs(value - height_m);
    }
    const Eigen::Vector3f under_camera = ground_.projection(Eigen::Vector3f::Zero());
    return {.way = way,
            .height_m = height_m,
            .roughness_m = Median(values),
            .range_m = (window[window.size() / 2].foot - under_camera).norm()};
  }

  const PointCloud& cloud_;
  const Plane& ground_;
  const StepRule& rule_;
  double max_rise_m_;
};

}  // namespace

std::optional<Crossing> MeasureCrossing(const PointCloud& cloud, const Plane& ground,
                                        double focal_px, cv::Point pixel, cv::Point2f across,
                                        float ground_roughness_m, const StepRule& rule) {
  // Enough to pass the tallest riser and a tread, were both to face the camera.
  const int reach_px = std::min<double>(
      (rule.max_height_m + rule.tread_m) * focal_px / cloud(pixel).z() + kLeastTreadPx,
      cloud.Size().width + cloud.Size().height);
  const TreadFinder finder(cloud, ground, rule);
  std::optional<Tread> near = finder.Find(pixel, -across, reach_px);
  std::optional<Tread> far = near ? finder.Find(pixel, across, reach_px) : std::nullopt;
  if (!far) {
    return std::nullopt;
  }
  if (far->range_m < near->range_m) {
    std::swap(near, far);
  }
  const float height_m = far->height_m - near->height_m;
  const double noise_m =
      rule.roughness_factor * std::max({near->roughness_m, far->roughness_m, ground_roughness_m});
  if (std::abs(height_m) < std::max(rule.min_height_m, noise_m) ||
      std::abs(height_m) > rule.max_height_m) {
    return std::nullopt;
  }
  const auto [near_edge, far_edge] = FindEdges(*near, *far);
  // A drop hides the ground behind it, but a rise is in full view and must be abrupt.
  if (height_m > 0 && (far_edge.foot - near_edge.foot).norm() > height_m + 2 * rule.tread_m) {
    return std::nullopt;
  }
  return Crossing{near_edge.pixel, far_edge.pixel, height_m};
}

}  // namespace stepbench
