#include "detectors/patch_cnn/ransac_normal.h"

#include <Eigen/Geometry>

namespace stepbench {

Eigen::Vector3d RansacNormal(const PointCloud& cloud, const Eigen::Vector3f& centre, float radius_m,
                             cv::Rect window, Random random) {
  constexpr int kMostCols = 10;
  constexpr int kMostRows = 20;  // Ground is foreshortened, and fills few of the window's rows.
  constexpr int kTrials = 30;
  constexpr float kInlierM = 0.01F;
  Eigen::Array<float, kMostCols * kMostRows, 3> points;
  int count = 0;
  for (int row = window.y; row < window.br().y; row += cv::divUp(window.height, kMostRows)) {
    for (int col = window.x; col < window.br().x; col += cv::divUp(window.width, kMostCols)) {
      if (const Eigen::Vector3f p = cloud({col, row}) - centre; p.norm() < radius_m) {
        points.row(count++) = p.transpose();
      }
    }
  }
  const auto ball = points.topRows(count);
  const auto draw = [&] { return Eigen::Vector3f(ball.row(random.Below(count)).transpose()); };
  Eigen::Vector3f best = Eigen::Vector3f::Zero();
  for (int trial = 0, most = 0; trial < kTrials && count >= 3 && most < count; ++trial) {
    const Eigen::Vector3f a = draw();
    const Eigen::Vector3f b = draw();
    const Eigen::Vector3f across = (b - a).cross(draw() - a);
    // Points nearly on a line hold no plane.
    if (across.norm() < 0.1F * radius_m * radius_m) {
      continue;
    }
    const Eigen::Vector3f n = across.normalized();
    const auto heights = ball.col(0) * n.x() + ball.col(1) * n.y() + ball.col(2) * n.z() - n.dot(a);
    if (const auto inliers = static_cast<int>((heights.abs() < kInlierM).count()); inliers > most) {
      most = inliers;
      best = n;
    }
  }
  return best.cast<double>();
}

}  // namespace stepbench
