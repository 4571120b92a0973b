#include "detectors/level_jump/edge_report.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <optional>
#include <utility>

#include <opencv2/imgproc.hpp>

#include "detectors/common/point_cloud.h"

namespace stepbench {
namespace {

const Eigen::Vector3d& MiddlePoint(const LevelEdge& edge) {
  return edge.sections[edge.sections.size() / 2].lip_in_camera;
}

// Whether ground at `level_m`, under a point, could lead to the edge without another step.
bool LeadsTo(const LevelEdge& edge, double level_m, const Eigen::Vector3d& from_in_camera) {
  constexpr double kSlackM = 0.025;
  constexpr double kSteepestGrade = 1.0 / 12;
  const double run_m = edge.scan->down_in_camera.cross(MiddlePoint(edge) - from_in_camera).norm();
  return std::abs(edge.near_level_m - level_m) < kSlackM + kSteepestGrade * run_m;
}

std::vector<LevelEdge> ReachableEdges(std::vector<LevelEdge> edges) {
  auto rest = std::ranges::stable_partition(edges, [](const LevelEdge& edge) {
                return LeadsTo(edge, 0, Eigen::Vector3d::Zero());
              }).begin();
  for (auto from = edges.begin(); from != rest; ++from) {
    rest = std::stable_partition(rest, edges.end(), [&](const LevelEdge& edge) {
      return LeadsTo(edge, from->near_level_m + from->height_m, MiddlePoint(*from)) &&
             std::abs(edge.near_level_m - from->near_level_m - from->height_m) <
                 std::abs(from->height_m) / 2;
    });
  }
  edges.erase(rest, edges.end());
  return edges;
}

// A camera that looks down on an edge may hang over either side, so the robot's side is then the
// one nearer to the level that it stands on.
void FaceFromTheGround(LevelEdge& edge) {
  constexpr double kOverheadCosine = 0.8;
  const float far_level_m = edge.near_level_m + edge.height_m;
  if (MiddlePoint(edge).normalized().dot(edge.scan->down_in_camera) > kOverheadCosine &&
      std::abs(far_level_m) < std::abs(edge.near_level_m)) {
    edge.near_level_m = far_level_m;
    edge.height_m = -edge.height_m;
  }
}

std::optional<double> NearestInZoneM(const LevelEdge& edge, const Calibration& calibration,
                                     const Zone& zone) {
  const cv::Rect region = zone.Pixels(edge.scan->camera.Size());
  const Eigen::Vector3d ahead = AheadInCamera(calibration).cast<double>();
  std::optional<double> nearest_m;
  for (const CrossSection& section : edge.sections) {
    const double ahead_m = ahead.dot(section.lip_in_camera);
    if (ahead_m <= kRangeMargin * zone.range_m[1] && kRangeMargin * ahead_m >= zone.range_m[0] &&
        region.contains(edge.scan->Pixel(section.link.PointAt(section.foot)))) {
      nearest_m = std::min(nearest_m.value_or(ahead_m), ahead_m);
    }
  }
  return nearest_m;
}

// Length counts in full and clearness by its logarithm, so a long curb comes before a crisp chip.
// Of two edges that are beyond doubt and equally long, the nearer comes first.
double EdgeSupport(const LevelEdge& edge) {
  constexpr float kBeyondDoubt = 20;
  return static_cast<double>(edge.sections.size()) *
         std::log(std::min(edge.deviations, kBeyondDoubt)) / std::sqrt(MiddlePoint(edge).norm());
}

Step StepAlong(const LevelEdge& edge, const Calibration& calibration) {
  Step step{.height_m = edge.height_m, .height_stddev_m = edge.height_stddev_m};
  for (const CrossSection& section : edge.sections) {
    step.edge_in_base.push_back(calibration.base_from_camera * section.lip_in_camera);
  }
  return step;
}

}  // namespace

void PaintEdge(const LevelEdge& edge, double value, cv::Mat1b& picture) {
  const auto across = [&](const CrossSection& section, float lines) {
    const auto [low, high] = std::minmax(section.foot, section.lip);
    return std::pair<cv::Point, cv::Point>(
        edge.scan->Pixel(section.link.PointAt(low - 0.5F, lines)),
        edge.scan->Pixel(section.link.PointAt(high + 0.5F, lines)));
  };
  auto last = across(edge.sections.front(), -kStripLines / 2.0F);
  const auto paint_to = [&](const std::pair<cv::Point, cv::Point>& next) {
    cv::fillConvexPoly(picture, std::array{last.first, last.second, next.second, next.first},
                       value);
    last = next;
  };
  for (const CrossSection& section : edge.sections) {
    paint_to(across(section, 0));
  }
  paint_to(across(edge.sections.back(), kStripLines / 2.0F));
}

Detection ReportEdges(std::vector<LevelEdge> edges, const JumpRule& rule,
                      const Calibration& calibration, const Zone& zone, cv::Size size) {
  constexpr double kScorePerDoubling = 32;
  std::ranges::for_each(edges, FaceFromTheGround);
  edges = ReachableEdges(std::move(edges));
  std::ranges::stable_sort(edges, std::greater(), EdgeSupport);
  Detection detection{.score = cv::Mat1b::zeros(size)};
  for (const LevelEdge& edge : edges) {
    if (const auto distance_m = NearestInZoneM(edge, calibration, zone)) {
      detection.distance_m = std::min(detection.distance_m.value_or(*distance_m), *distance_m);
      detection.steps.push_back(StepAlong(edge, calibration));
      const double doublings = std::log2(edge.deviations / rule.min_deviations);
      PaintEdge(edge, kPositiveScore + kScorePerDoubling * doublings, detection.score);
    }
  }
  return detection;
}

}  // namespace stepbench
