#include "sim/course.h"

#include <opencv2/imgproc.hpp>

namespace stepbench {

void Robot::Declare(Options options) {
  options.Number("width_m", width_m, {0.02, 3}, "Of the corridor that it sweeps");
  options.Number("overhang_m", overhang_m, {0, 2}, "How far its body juts out ahead of the camera");
  options.Number("height_m", height_m, {0.02, 4}, "It passes under what is higher");
  options.Number("latency_s", latency_s, {0, 10}, "From a confirmed mark to braking");
  options.Number("braking_mps2", braking_mps2, {0.01, 100}, "Its deceleration");
  options.Flag("add_detector_time", add_detector_time,
               "Add the detector's measured time, and drop frames that come while it is busy. "
               "Figures then depend on the machine");
}

KeepOutMap KeepOutMap::Around(const std::vector<Waypoint>& frames, double reach_m) {
  Eigen::AlignedBox2d box;
  for (const Waypoint& frame : frames) {
    const Eigen::Isometry3d world_from_base = frame.pose.Isometry();
    for (const double ahead_m : {0.0, reach_m}) {
      box.extend((world_from_base * Eigen::Vector3d(ahead_m, 0, 0)).head<2>());
    }
  }
  const Eigen::Vector2d margin_m(0.5, 2);
  const Eigen::Vector2d origin_m = ((box.min() - margin_m) / kCellM).array().floor() * kCellM;
  const Eigen::Vector2d size = (box.max() + margin_m - origin_m) / kCellM;
  return {cv::Mat1b::zeros(cvCeil(size.y()), cvCeil(size.x())), origin_m};
}

void KeepOutMap::Add(const Scene& scene, double height_m) {
  constexpr int kShift = 4;
  const Eigen::AlignedBox2d area(origin_m,
                                 origin_m + kCellM * Eigen::Vector2d(cells.cols, cells.rows));
  const auto draw = [&](const Object& object, Cell cell) {
    const Eigen::Affine3d placed = object.world_from_mesh.value_or(Eigen::Affine3d::Identity());
    for (const auto& corners : object.mesh->triangles) {
      Eigen::AlignedBox3d box;
      std::array<cv::Point, 3> outline;
      for (int i = 0; i < 3; ++i) {
        const Eigen::Vector3d p = placed * object.mesh->positions[corners[i]].cast<double>();
        box.extend(p);
        const Eigen::Vector2d at = (p.head<2>() - origin_m) * ((1 << kShift) / kCellM);
        outline[i] = cv::Point2d(at.x(), at.y());
      }
      if (!area.intersects({box.min().head<2>(), box.max().head<2>()})) {
        continue;
      }
      const bool stands = object.label == kObstacle || object.label == kBackdrop;
      if (!stands || box.min().z() < scene.terrain.Height(box.center().head<2>()) + height_m) {
        cv::fillConvexPoly(cells, outline, cell, cv::LINE_8, kShift);
      }
    }
  };
  const auto is_of_hazard = [](const Object& object) {
    return object.is_hazard || object.past_hazard || object.label == kRiser ||
           object.label == kStepTop;
  };
  for (const bool of_hazard : {false, true}) {
    for (const Object& object : scene.objects) {
      const bool crossable = object.label == kGround && !object.past_hazard;
      if (!crossable && !object.foliage && object.patches.empty() &&
          is_of_hazard(object) == of_hazard) {
        draw(object, of_hazard ? kHazard : kOther);
      }
    }
  }
}

}  // namespace stepbench
