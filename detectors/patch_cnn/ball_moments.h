#pragma once

#include <vector>

#include <Eigen/Core>
#include <opencv2/core.hpp>

#include "detectors/common/point_cloud.h"

namespace stepbench {

// Gathers the points within a ball. A ball that looks large is thinned to between 16 and 32 columns
// and at most 48 rows, so that the cost does not grow as it comes nearer.
class BallMoments {
 public:
  explicit BallMoments(const PointCloud& cloud);

  // The covariance of the points within `radius_m` of `centre`, which must be one of the cloud's.
  // `bounds` must hold the ball's picture.
  [[nodiscard]] Eigen::Matrix3d Covariance(const Eigen::Vector3f& centre, float radius_m,
                                           cv::Rect bounds) const;

 private:
  // Level k holds every 2^k-th column, so that thinned rows are still read with vector loads. Each
  // row is its x, then its y, then its z, then a vector's worth of slack.
  std::vector<cv::Mat1f> levels_;
};

}  // namespace stepbench
