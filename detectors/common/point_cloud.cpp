#include "detectors/common/point_cloud.h"

#include <cmath>

namespace stepbench {

PointCloud::PointCloud(const DepthImage& depth)
    : counts_(depth.counts), m_per_count_(1 / depth.counts_per_m), rays_(RaysOf(depth.camera)) {
  CV_Assert(depth.counts.size() == depth.camera.Size());
}

std::vector<Eigen::Vector3f> PointCloud::Sample(const cv::Mat1b& mask, int count) const {
  const int stride = std::max(1, cvRound(std::sqrt(1.0 * cv::countNonZero(mask) / count)));
  std::vector<Eigen::Vector3f> points;
  for (int row = stride / 2; row < mask.rows; row += stride) {
    for (int col = stride / 2; col < mask.cols; col += stride) {
      if (mask(row, col) != 0 && Valid({col, row})) {
        points.push_back((*this)({col, row}));
      }
    }
  }
  return points;
}

Eigen::Vector3f AheadInCamera(const Calibration& calibration) {
  return calibration.base_from_camera.linear().row(0).cast<float>();
}

cv::Mat1b ZoneMask(const PointCloud& cloud, const Calibration& calibration, const Zone& zone) {
  const Eigen::Vector3f ahead = AheadInCamera(calibration);
  const cv::Rect region = zone.Pixels(cloud.Size()) & cv::Rect({}, cloud.Size());
  cv::Mat1b mask = cv::Mat1b::zeros(cloud.Size());
  for (int row = region.y; row < region.br().y; ++row) {
    for (int col = region.x; col < region.br().x; ++col) {
      mask(row, col) = zone.InRange(ahead.dot(cloud({col, row}))) ? 255 : 0;
    }
  }
  return mask;
}

Eigen::Matrix3d LevelFromCamera(const Eigen::Vector3d& down_in_camera) {
  // Within about 15 degrees of the vertical, the optical axis says little about the heading.
  constexpr double kSteepCosine = 0.966;
  const Eigen::Vector3d up = -down_in_camera.normalized();
  const Eigen::Vector3d heading =
      std::abs(up.z()) < kSteepCosine ? Eigen::Vector3d(0, 0, 1) : Eigen::Vector3d(0, up.z(), 0);
  const Eigen::Vector3d left = up.cross(heading).normalized();
  Eigen::Matrix3d camera_from_level;
  camera_from_level << left.cross(up), left, up;
  return camera_from_level.transpose();
}

}  // namespace stepbench
