#include "detectors/plane_contour/crossing.h"

#include <algorithm>
#include <cmath>
#include <span>

namespace stepbench {
namespace {

constexpr int kLeastTreadPx = 5;

struct ProfilePoint {
  cv::Point pixel;
  float height_m = 0;
  Eigen::Vector3f foot;  // The point below it on the ground plane.
};

struct Tread {
  std::vector<ProfilePoint> way;  // From the contour to the tread's far end.
  float height_m = 0;
  float roughness_m = 0;  // Median absolute deviation.
  float range_m = 0;      // Along the ground, from the camera to the tread's middle.

  // The first pixel on the way that has reached the tread's level.
  [[nodiscard]] cv::Point Edge(float tolerance_m) const {
    return std::ranges::min_element(way, {}, [&](const ProfilePoint& point) {
             return std::max(std::abs(point.height_m - height_m), tolerance_m);
           })->pixel;
  }
};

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
    for (int i = 0; i <= reach_px; ++i) {
      const cv::Point pixel = start + cv::Point(direction * i);
      if (!cloud_.Valid(pixel)) {
        continue;
      }
      way.push_back({pixel, ground_.signedDistance(cloud_(pixel)), ground_.projection(cloud_(pixel))});
      if (way.back().height_m - way.front().height_m > rule_.max_height_m + max_rise_m_) {
        break;
      }
      while (std::abs(way.back().height_m - way[first].height_m) > max_rise_m_) {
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
    const float height_m = MedianOf(values);
    for (float& value : values) {
      value = std::abs(value - height_m);
    }
    const Eigen::Vector3f under_camera = ground_.projection(Eigen::Vector3f::Zero());
    return {.way = way,
            .height_m = height_m,
            .roughness_m = MedianOf(values),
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
                                        const StepRule& rule) {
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
  const double noise_m = rule.roughness_factor * std::max(near->roughness_m, far->roughness_m);
  if (std::abs(height_m) < std::max(rule.min_height_m, noise_m) ||
      std::abs(height_m) > rule.max_height_m) {
    return std::nullopt;
  }
  const float tolerance_m = 0.15F * std::abs(height_m);
  return Crossing{near->Edge(tolerance_m), far->Edge(tolerance_m), height_m};
}

float MedianOf(std::vector<float> values) {
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::ranges::nth_element(values, middle);
  return *middle;
}

}  // namespace stepbench
