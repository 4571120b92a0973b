#include "detectors/parallax/scene_memory.h"

#include <algorithm>

namespace stepbench {

void SceneMemory::Remember(const LevelCamera& camera, const Eigen::Isometry3d& map_from_camera,
                           const Surfaces& surfaces, const cv::Mat1b& stixels) {
  map_from_camera_ = map_from_camera;
  points_.clear();
  for (int row = 0; row < stixels.rows; ++row) {
    for (int strip = 0; strip < stixels.cols; ++strip) {
      if (const int surface = stixels(row, strip); surface != Surfaces::kFloor) {
        const Eigen::Vector3f p = camera.PointOf(row, strip, surfaces.Nearness(surface, row));
        points_.emplace_back(p.z(), -p.x(), -p.y());
      }
    }
  }
}

cv::Mat1f SceneMemory::Expect(const LevelCamera& camera,
                              const Eigen::Isometry3d& map_from_camera) const {
  const Eigen::Isometry3d present_from_last = map_from_camera.inverse() * map_from_camera_;
  cv::Mat1f nearness(camera.size().height, camera.strips(), 0.0F);
  for (const Eigen::Vector3f& point : points_) {
    const Eigen::Vector3d p = present_from_last * point.cast<double>();
    if (p.x() < camera.NearestFloorM() / 4) {
      continue;
    }
    const double scale = camera.focal_px() / p.x();
    // Things grow as they come nearer, so each point covers two rows and two strips.
    const cv::Rect cells = cv::Rect(cvFloor((camera.centre_col() - scale * p.y() - 1.5) / kStripPx),
                                    cvFloor(camera.horizon_row() - scale * p.z()), 2, 2) &
                           cv::Rect({}, nearness.size());
    for (int row = cells.y; row < cells.br().y; ++row) {
      for (int strip = cells.x; strip < cells.br().x; ++strip) {
        nearness(row, strip) =
            std::max(nearness(row, strip), static_cast<float>(scale * camera.height_m()));
      }
    }
  }
  return nearness;
}

}  // namespace stepbench
