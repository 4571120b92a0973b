#pragma once

#include <cmath>
#include <filesystem>

#include "core/io/image_file.h"
#include "core/units.h"
#include "detectors/detector.h"

namespace stepbench {

// A straight step in ground whose height is `curvature_per_m` x^2 / 2, ray-traced in closed form.
struct StepView {
  Intrinsics camera = Intrinsics::Centred({720, 960}, 633.6);
  Eigen::Isometry3d base_from_camera = BaseFromCamera(1.37, Radians(18.4));
  Zone zone;
  double distance_m = 3;
  double height_m = 0;
  double curvature_per_m = 0;

  [[nodiscard]] static StepView Robot(double height_m) {
    return {.camera = Intrinsics::Centred({320, 240}, 250),
            .base_from_camera = BaseFromCamera(0.063, Radians(-7.2)),
            .zone = {.range_m = {0.2, 0.6}, .region = {0.125, 0.667, 0.875, 1}},
            .distance_m = 0.35,
            .height_m = height_m};
  }

  [[nodiscard]] double DepthM(const Eigen::Vector3d& ray_in_base) const {
    const auto meets = [&](double level_m) {
      const double above_m = base_from_camera.translation().z() - level_m;
      const double root = std::sqrt(Square(ray_in_base.z()) +
                                    2 * curvature_per_m * Square(ray_in_base.x()) * above_m);
      return above_m > 0 && root > ray_in_base.z() ? 2 * above_m / (root - ray_in_base.z()) : 1e3;
    };
    const double edge = distance_m / ray_in_base.x();
    const double riser_m = base_from_camera.translation().z() + edge * ray_in_base.z() -
                           curvature_per_m * Square(distance_m) / 2;
    if (meets(0) < edge) {
      return meets(0);
    }
    return riser_m < height_m ? edge : meets(height_m);
  }

  [[nodiscard]] Frame Render() const {
    const auto rays = RaysOf(camera);
    const Eigen::Matrix3d rotation = base_from_camera.linear();
    cv::Mat1f depth_m(camera.Size());
    for (int row = 0; row < depth_m.rows; ++row) {
      for (int col = 0; col < depth_m.cols; ++col) {
        depth_m(row, col) = DepthM(rotation * (*rays)(row, col).cast<double>());
      }
    }
    return {.depth = DepthImage::Quantise(depth_m, camera), .down_in_camera = -rotation.row(2)};
  }

  // Where the middle column sees a point of the riser's plane.
  [[nodiscard]] int Row(double above_ground_m) const {
    const Eigen::Vector3d point(distance_m, 0,
                                above_ground_m + curvature_per_m * Square(distance_m) / 2);
    return cvRound(camera.Project(base_from_camera.inverse() * point).y());
  }

  [[nodiscard]] Detection Detect(const DetectorFactory& factory, const Frame& frame,
                                 const StageSink& stages = {}) const {
    const auto detector = factory.make();
    detector->StartSequence({camera, base_from_camera}, zone);
    return detector->Detect(frame, stages);
  }
};

// A public depth image in millimetres, and roughly how high its camera was.
struct RealDepth {
  std::string file;
  double focal_px = 0;
  double camera_height_m = 0;

  [[nodiscard]] DepthImage Read(const std::filesystem::path& folder) const {
    const cv::Mat1w counts = ReadDepthCounts(folder / file);
    return {counts, 1000, Intrinsics::Centred(counts.size(), focal_px)};
  }
};

inline std::vector<RealDepth> RealDepths() {
  return {{"gmrpd-curb/sample2_depth_u16.png", 925, 0.5},
          {"gmrpd-curb/sample1_depth_u16.png", 925, 0.5},
          {"flat-iphone/arkit_depth.png", 212, 1.3},
          {"flat-lingbot/0/raw_depth.png", 460, 1.4},
          {"flat-lingbot/2/raw_depth.png", 460, 0.74},
          {"iphone-low-blocks/depth_00000.png", 212, 0.5}};
}

}  // namespace stepbench
