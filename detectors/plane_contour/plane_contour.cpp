#include "detectors/plane_contour/plane_contour.h"

#include <algorithm>
#include <map>

#include <opencv2/imgproc.hpp>

#include "core/median.h"
#include "detectors/plane_contour/crossing.h"
#include "detectors/plane_contour/ground_roughness.h"

namespace stepbench {
namespace {

struct PlaneContourOptions {
  PlaneSearch search = {.most_planes = 3};
  double max_tilt_deg = 15;
  int closing_px = 5;
  StepRule rule;
  double min_length_m = 0.15;

  void Declare(Options options) {
    options.Number("inlier_m", search.inlier_m, {0.001, 0.1}, "How near a plane its points lie");
    options.Integer("ransac_trials", search.trials, {1, 100000}, "Planes tried for each one kept");
    options.Integer("planes", search.most_planes, {1, 10}, "Planes outlined; the paper has 1");
    options.Number("max_tilt_deg", max_tilt_deg, {1, 90}, "Steepest plane that counts as ground");
    options.Integer("closing_px", closing_px, {1, 51}, "Size of the closing that fills holes");
    options.Number("min_height_m", rule.min_height_m, {0.001, 0.5}, "Lowest step");
    options.Number("max_height_m", rule.max_height_m, {0.01, 2}, "Highest step");
    options.Number("tread_m", rule.tread_m, {0.01, 0.5}, "Level surface needed on each side");
    options.Number("max_slope_deg", rule.max_slope_deg, {1, 45}, "Steepest surface that is level");
    options.Number("roughness_factor", rule.roughness_factor, {0, 100},
                   "A step must be this many times the median deviation of the ground");
    options.Number("min_length_m", min_length_m, {0, 5}, "Shortest edge");
    if (rule.min_height_m >= rule.max_height_m) {
      options.Refuse("min_height_m", "must be less than max_height_m. Lower it, or raise that.");
    }
  }
};

// The crossings of one step edge.
using StepEdge = std::vector<Crossing>;

cv::Mat1b PlaneMask(const PointCloud& cloud, const Plane& plane, cv::Rect area,
                    const PlaneContourOptions& options) {
  cv::Mat1b mask(area.size());
  for (int row = 0; row < mask.rows; ++row) {
    for (int col = 0; col < mask.cols; ++col) {
      const float distance_m = plane.absDistance(cloud(area.tl() + cv::Point(col, row)));
      mask(row, col) = distance_m < options.search.inlier_m ? 255 : 0;
    }
  }
  cv::morphologyEx(mask, mask, cv::MORPH_CLOSE,
                   cv::Mat1b::ones(options.closing_px, options.closing_px));
  return mask;
}

// Calls `visit` with each pixel of the mask's outline and the direction across the outline there.
// The border of the mask is no outline.
template <typename Visit>
void ForEachContourPixel(const cv::Mat1b& mask, const Visit& visit) {
  constexpr int kChordPx = 8;
  std::vector<std::vector<cv::Point>> contours;
  cv::findContours(mask, contours, cv::RETR_LIST, cv::CHAIN_APPROX_NONE);
  const cv::Rect interior(1, 1, mask.cols - 2, mask.rows - 2);
  for (const std::vector<cv::Point>& contour : contours) {
    const int count = static_cast<int>(contour.size());
    for (int i = 0; i < count && count > 4 * kChordPx; ++i) {
      const cv::Point2f chord =
          contour[(i + kChordPx) % count] - contour[(i + count - kChordPx) % count];
      if (interior.contains(contour[i]) && chord != cv::Point2f()) {
        visit(contour[i], cv::Point2f(-chord.y, chord.x) / cv::norm(chord));
      }
    }
  }
}

// Neighbouring crossings of the same sign, the largest group first.
std::vector<StepEdge> GroupCrossings(const std::vector<Crossing>& crossings, cv::Rect area) {
  constexpr int kJoinPx = 5;
  cv::Mat1b marks = cv::Mat1b::zeros(area.size());
  for (const Crossing& crossing : crossings) {
    cv::line(marks, crossing.near_edge - area.tl(), crossing.far_edge - area.tl(), 255, kJoinPx);
  }
  cv::Mat1i labels;
  cv::connectedComponents(marks, labels);
  std::map<std::pair<int, bool>, StepEdge> groups;
  for (const Crossing& crossing : crossings) {
    groups[{labels(crossing.near_edge - area.tl()), crossing.height_m > 0}].push_back(crossing);
  }
  std::vector<StepEdge> edges;
  for (const auto& [key, edge] : groups) {
    // Rises mingled with falls are gross errors of depth, as on a glossy floor.
    const auto opposite = groups.find({key.first, !key.second});
    if (opposite == groups.end() || edge.size() > 4 * opposite->second.size()) {
      edges.push_back(edge);
    }
  }
  std::ranges::stable_sort(edges, std::greater(), &StepEdge::size);
  return edges;
}

template <typename Measure>
float MedianOver(const StepEdge& edge, const Measure& measure) {
  std::vector<float> values(edge.size());
  std::ranges::transform(edge, values.begin(), measure);
  return Median(std::move(values));
}

// As it appears across the view. Its true length would be swollen by noise along the rays.
double ApparentLengthM(const StepEdge& edge, const PointCloud& cloud, double focal_px) {
  std::vector<cv::Point> pixels(edge.size());
  std::ranges::transform(edge, pixels.begin(), &Crossing::near_edge);
  const cv::Size extent = cv::boundingRect(pixels).size();
  const float depth_m = MedianOver(edge, [&](const Crossing& c) { return cloud(c.near_edge).z(); });
  return std::min<double>(std::hypot(extent.width, extent.height), edge.size()) * depth_m /
         focal_px;
}

class PlaneContour : public Detector {
 public:
  explicit PlaneContour(PlaneContourOptions options) : options_(std::move(options)) {}

  void StartSequence(const Calibration& calibration, const Zone& zone) override {
    calibration_ = calibration;
    zone_ = zone;
  }

  Detection Detect(const Frame& frame, const StageSink& stages) override {
    const PointCloud cloud(frame.depth.value());
    const double focal_px = frame.depth->camera.fy_px;
    const cv::Mat1b wanted = ZoneMask(cloud, calibration_, zone_);
    const std::vector<Plane> planes = GroundPlanes(cloud, wanted, frame.down_in_camera);
    if (planes.empty()) {
      return {.score = cv::Mat1b::zeros(cloud.Size())};
    }
    std::vector<StepEdge> edges = GroupCrossings(
        CrossContours(cloud, planes, wanted, focal_px, stages), cv::boundingRect(wanted));
    std::erase_if(edges, [&](const StepEdge& edge) {
      return ApparentLengthM(edge, cloud, focal_px) < options_.min_length_m;
    });
    const Detection detection = Report(edges, cloud);
    if (stages) {
      stages("steps", detection.score);
    }
    return detection;
  }

 private:
  [[nodiscard]] std::vector<Plane> GroundPlanes(const PointCloud& cloud, const cv::Mat1b& wanted,
                                                const Eigen::Vector3d& down_in_camera) const {
    PlaneSearch search = options_.search;
    search.up_in_camera = -down_in_camera.cast<float>();
    search.max_tilt_rad = Radians(options_.max_tilt_deg);
    return FindPlanes(cloud.Sample(wanted, 3000), search, Random(0));
  }

  [[nodiscard]] std::vector<Crossing> CrossContours(const PointCloud& cloud,
                                                    const std::vector<Plane>& planes,
                                                    const cv::Mat1b& wanted, double focal_px,
                                                    const StageSink& stages) const {
    // The margin shows the outline at a drop whose far side is out of range.
    const cv::Rect area = (cv::boundingRect(wanted) - cv::Point(8, 8) + cv::Size(16, 16)) &
                          cv::Rect({}, cloud.Size());
    const GroundRoughness roughness(cloud, planes[0], wanted, focal_px, 2 * options_.rule.tread_m);
    std::vector<Crossing> crossings;
    for (std::size_t i = 0; i < planes.size(); ++i) {
      const cv::Mat1b mask = PlaneMask(cloud, planes[i], area, options_);
      ForEachContourPixel(mask, [&](cv::Point pixel, cv::Point2f across) {
        pixel += area.tl();
        if (wanted(pixel) != 0) {
          const auto found = MeasureCrossing(cloud, planes[0], focal_px, pixel, across,
                                             roughness.At(cloud(pixel).z()), options_.rule);
          if (found && wanted(found->near_edge) != 0) {
            crossings.push_back(*found);
          }
        }
      });
      if (stages) {
        cv::Mat1b picture = cv::Mat1b::zeros(cloud.Size());
        mask.copyTo(picture(area));
        stages(fmt::format("plane-{}", i + 1), picture);
      }
    }
    return crossings;
  }

  [[nodiscard]] Detection Report(const std::vector<StepEdge>& edges,
                                 const PointCloud& cloud) const {
    Detection detection{.score = cv::Mat1b::zeros(cloud.Size())};
    const Eigen::Vector3f ahead = AheadInCamera(calibration_);
    for (const StepEdge& edge : edges) {
      const float height_m = MedianOver(edge, &Crossing::height_m);
      detection.steps.push_back({height_m});
      const double score =
          std::clamp(kPositiveScore * std::abs(height_m) / options_.rule.min_height_m,
                     1.0 * kPositiveScore, 255.0);
      for (const Crossing& crossing : edge) {
        cv::line(detection.score, crossing.near_edge, crossing.far_edge, score);
        const double distance_m = ahead.dot(cloud(crossing.near_edge));
        detection.distance_m = std::min(detection.distance_m.value_or(distance_m), distance_m);
      }
    }
    return detection;
  }

  PlaneContourOptions options_;
  Calibration calibration_;
  Zone zone_;
};

}  // namespace

DetectorFactory ConfigurePlaneContour(Options options) {
  PlaneContourOptions settled;
  settled.Declare(std::move(options));
  return {.info = {.task = Task::kStepEdge,
                   .inputs = {.depth = true},
                   .stateless = true,
                   .range_bound = true},
          .make = [settled] { return std::make_unique<PlaneContour>(settled); }};
}

}  // namespace stepbench
