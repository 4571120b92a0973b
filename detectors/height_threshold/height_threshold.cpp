#include "detectors/height_threshold/height_threshold.h"

#include <opencv2/imgproc.hpp>

#include "detectors/common/ground_plane.h"
#include "detectors/common/point_cloud.h"

namespace stepbench {
namespace {

struct HeightThresholdOptions {
  std::string ground = "ransac";
  double threshold_m = 0.05;
  double max_height_m = 0;
  double inlier_m = 0.02;
  double cell_m = 0.05;
  int min_points = 3;
  int min_cells = 2;

  void Declare(Options options) {
    options.Choice("ground", ground, {"ransac", "mount"},
                   "Fit the ground plane in each frame, or trust the mount");
    options.Number("threshold_m", threshold_m, {0.001, 1}, "From the plane, above or below");
    options.Tunable({0.005, 0.1});
    options.Number("max_height_m", max_height_m, {0, 10},
                   "The robot passes under higher points; 0 is half as high again as the camera");
    options.Number("inlier_m", inlier_m, {0.001, 0.2}, "How near to the plane RANSAC's points lie");
    options.Tunable({0.004, 0.06});
    options.Number("cell_m", cell_m, {0.01, 0.5}, "Side of a cell");
    options.Integer("min_points", min_points, {1, 1000}, "A cell with fewer is free");
    options.Tunable({1, 30});
    options.Integer("min_cells", min_cells, {1, 1000}, "A cluster of fewer cells is dropped");
    options.Tunable({1, 30});
  }
};

class HeightThreshold final : public Detector {
 public:
  explicit HeightThreshold(HeightThresholdOptions options) : options_(std::move(options)) {}

  void StartSequence(const Calibration& calibration, const Zone& zone) override {
    calibration_ = calibration;
    reach_m_ = zone.range_m[1];
  }

  Detection Detect(const Frame& frame, const StageSink& stages) override {
    const std::vector<Eigen::Vector3f> points = Thinned(PointCloud(frame.depth.value()));
    Detection detection{.grid = Occupied(points, GroundUnder(points))};
    if (stages) {
      stages("cells", detection.grid.cells);
    }
    DropSmallClusters(detection.grid.cells);
    return detection;
  }

 private:
  // As a robot decimates its cloud, to about 320x240.
  static std::vector<Eigen::Vector3f> Thinned(const PointCloud& cloud) {
    const int stride = std::max(1, cvRound(std::sqrt(cloud.Size().area() / 80'000.0)));
    std::vector<Eigen::Vector3f> points;
    for (cv::Point pixel; pixel.y < cloud.Size().height; pixel.y += stride) {
      for (pixel.x = 0; pixel.x < cloud.Size().width; pixel.x += stride) {
        if (cloud.Valid(pixel)) {
          points.push_back(cloud(pixel));
        }
      }
    }
    return points;
  }

  // Of the planes that the points near the mount's floor support, the one most like that floor.
  [[nodiscard]] Plane GroundUnder(const std::vector<Eigen::Vector3f>& points) const {
    const Eigen::Isometry3f base_from_camera = calibration_.base_from_camera.cast<float>();
    const Plane mounted(base_from_camera.linear().row(2).transpose(), base_from_camera(2, 3));
    if (options_.ground == "mount") {
      return mounted;
    }
    std::vector<Eigen::Vector3f> sample;
    for (std::size_t i = 0; i < points.size(); i += 1 + points.size() / 2000) {
      const float range_m = points[i].norm();
      if (range_m < reach_m_ &&
          std::abs(mounted.signedDistance(points[i])) < 0.02F + 0.1F * range_m) {
        sample.push_back(points[i]);
      }
    }
    const PlaneSearch search{.inlier_m = options_.inlier_m,
                             .trials = 100,
                             .most_planes = 2,
                             .least_share = 0.1,
                             .up_in_camera = mounted.normal(),
                             .max_tilt_rad = Radians(10)};
    const std::vector<Plane> planes = FindPlanes(sample, search, Random(0));
    const auto unlikeness = [&](const Plane& plane) {
      return std::abs(plane.offset() - mounted.offset());
    };
    return planes.empty() ? mounted : std::ranges::min(planes, {}, unlikeness);
  }

  // A point below the ground marks where its ray went through the plane: the floor ends by there.
  [[nodiscard]] KeepOutGrid Occupied(const std::vector<Eigen::Vector3f>& points,
                                     const Plane& ground) const {
    const Eigen::Isometry3f base_from_camera = calibration_.base_from_camera.cast<float>();
    const int side = cvCeil(reach_m_ / options_.cell_m);
    const Eigen::Vector2d origin_m(base_from_camera(0, 3), -side * options_.cell_m);
    const double highest_m =
        options_.max_height_m > 0 ? options_.max_height_m : 1.5 * base_from_camera(2, 3);
    cv::Mat1i counts = cv::Mat1i::zeros(2 * side, side);
    for (const Eigen::Vector3f& point : points) {
      const float height_m = ground.signedDistance(point);
      if (std::abs(height_m) > options_.threshold_m && height_m < highest_m) {
        const float share = height_m > 0 ? 1 : ground.offset() / (ground.offset() - height_m);
        const Eigen::Vector2d place =
            ((base_from_camera * (share * point)).head<2>().cast<double>() - origin_m) /
            options_.cell_m;
        if (const cv::Point cell(cvFloor(place.x()), cvFloor(place.y()));
            cell.inside({{}, counts.size()})) {
          ++counts(cell);
        }
      }
    }
    return {counts >= options_.min_points, origin_m, options_.cell_m};
  }

  void DropSmallClusters(cv::Mat1b& cells) const {
    cv::Mat1i clusters;
    cv::Mat1i stats;
    cv::Mat centroids;
    cv::connectedComponentsWithStats(cells, clusters, stats, centroids);
    for (int i = 0; i < static_cast<int>(cells.total()); ++i) {
      cells(i) = stats(clusters(i), cv::CC_STAT_AREA) >= options_.min_cells ? cells(i) : 0;
    }
  }

  HeightThresholdOptions options_;
  Calibration calibration_;
  double reach_m_ = 0;
};

}  // namespace

DetectorFactory ConfigureHeightThreshold(Options options) {
  HeightThresholdOptions settled;
  settled.Declare(std::move(options));
  return {.info = {.task = Task::kKeepOut, .inputs = {.depth = true}, .stateless = true},
          .make = [settled] { return std::make_unique<HeightThreshold>(settled); }};
}

}  // namespace stepbench
