#include "sim/image_lines.h"

namespace stepbench {

void TraceInImage(const Polyline& line, const View& view,
                  const std::function<void(cv::Point2d, const Eigen::Vector3d&)>& visit) {
  constexpr double kNearestM = 0.02;
  const Intrinsics& camera = view.camera;
  const Eigen::Isometry3d camera_from_world = view.world_from_camera.inverse();
  // Distortion folds points from far outside the view back into the image, so test before it.
  const double widest =
      1.2 * std::max(camera.Ray({0, 0}).head<2>().norm(),
                     camera.Ray({camera.width_px, camera.height_px}).head<2>().norm());
  const cv::Rect2d image(0, 0, camera.width_px - 1, camera.height_px - 1);
  for (std::size_t i = 1; i < line.size(); ++i) {
    const Eigen::Vector3d from = camera_from_world * line[i - 1];
    const Eigen::Vector3d along = camera_from_world * line[i] - from;
    const double length_m = along.norm();
    for (double at_m = 0; at_m < length_m;) {
      const Eigen::Vector3d p = from + at_m / length_m * along;
      const double outside_m = std::max(p.head<2>().norm() - widest * p.z(), kNearestM - p.z());
      if (outside_m <= 0) {
        const Eigen::Vector2d pixel = camera.Project(p);
        if (image.contains(cv::Point2d{pixel.x(), pixel.y()})) {
          visit({pixel.x(), pixel.y()}, p);
        }
      }
      at_m += std::max(0.5 * std::max(p.z(), kNearestM) / camera.fx_px, outside_m / (1 + widest));
    }
  }
}

void KeepThreads(const Scene& scene, const View& view, Rendering& rendering) {
  for (std::size_t index = 0; index < scene.objects.size(); ++index) {
    const Thread& thread = scene.objects[index].thread;
    TraceInImage(thread.path, view, [&](cv::Point2d at, const Eigen::Vector3d& p_in_camera) {
      const auto front_m = static_cast<float>(p_in_camera.z() - thread.radius_m);
      // The floor's depth changes fast from row to row, so one ray must have gone past it.
      const cv::Mat1f around = rendering.depth_m({cvFloor(at.x), cvFloor(at.y), 2, 2});
      const bool seen =
          std::any_of(around.begin(), around.end(), [&](float m) { return m == 0 || m > front_m; });
      const bool thin = 2 * thread.radius_m * view.camera.fx_px < 1.5 * p_in_camera.z();
      if (const cv::Point pixel = at; seen && thin && rendering.objects(pixel) != index + 1) {
        rendering.objects(pixel) = index + 1;
        rendering.depth_m(pixel) = front_m;
      }
    });
  }
}

}  // namespace stepbench
