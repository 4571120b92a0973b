#include "detectors/patch_cnn/normals.h"

#include <cmath>

#include <Eigen/Eigenvalues>

#include "core/os/parallel.h"
#include "core/units.h"
#include "detectors/patch_cnn/ball_moments.h"
#include "detectors/patch_cnn/ransac_normal.h"

namespace stepbench {
namespace {

// Normals from so wide a ball vary slowly, so they are fitted at this many nodes and interpolated.
constexpr double kMostNodes = 320 * 240;

// The most pixels that a unit of x/z or y/z spans anywhere in the image.
Eigen::Vector2f LargestFocalPx(const Intrinsics& camera) {
  Eigen::Vector2d focal_px(camera.fx_px, camera.fy_px);
  if (camera.Distorted()) {
    for (const double across : {0.0, 0.5, 1.0}) {
      for (const double down : {0.0, 0.5, 1.0}) {
        const Eigen::Vector2d pixel(across * camera.width_px, down * camera.height_px);
        const Eigen::Vector3d step = camera.Ray(pixel + Eigen::Vector2d(1, 1)) - camera.Ray(pixel);
        focal_px = focal_px.cwiseMax(step.head<2>().cwiseInverse());
      }
    }
    focal_px *= 1.1;  // Distortion also shears.
  }
  return focal_px.cast<float>();
}

// The pixels along one axis that the ball around (x, z) covers. Its tangents from the camera have
// the slopes (x z +- r sqrt(x^2 + z^2 - r^2)) / (z^2 - r^2).
cv::Range BallSpan(float x, float z, int pixel, float focal_px, int size) {
  const float clearance = Square(z) - Square(kNormalRadiusM);
  if (clearance <= 0) {
    return {0, size};
  }
  const float middle = pixel + focal_px * (x * z / clearance - x / z);
  const float half = focal_px * kNormalRadiusM * std::sqrt(Square(x) + clearance) / clearance;
  return {cvCeil(std::clamp<float>(middle - half, 0, pixel)),
          cvFloor(std::clamp<float>(middle + half, pixel, size - 1)) + 1};
}

// The direction of least spread, or zero if the points lie on a line.
Eigen::Vector3d LeastSpread(const Eigen::Matrix3d& covariance) {
  Eigen::SelfAdjointEigenSolver<Eigen::Matrix3d> solver;
  solver.computeDirect(covariance);
  if (solver.eigenvalues()[1] <= 1e-4 * solver.eigenvalues()[2]) {
    return Eigen::Vector3d::Zero();
  }
  return solver.eigenvectors().col(0);
}

// Node (i, j) lies on pixel `stride` * (i, j), or on the image's last row or column.
cv::Mat3f FitNodes(const DepthImage& depth, const Eigen::Matrix3d& level_from_camera,
                   cv::Rect nodes, int stride, bool ransac) {
  const PointCloud cloud(depth);
  const BallMoments moments(cloud);
  const Eigen::Vector2f focal_px = LargestFocalPx(depth.camera);
  const cv::Size size = cloud.Size();
  cv::Mat3f normals = cv::Mat3f::zeros(nodes.size());
  ParallelFor(nodes.height, [&](int row) {
    for (int col = 0; col < nodes.width; ++col) {
      const cv::Point pixel(std::min((nodes.x + col) * stride, size.width - 1),
                            std::min((nodes.y + row) * stride, size.height - 1));
      if (!cloud.Valid(pixel)) {
        continue;
      }
      const Eigen::Vector3f p = cloud(pixel);
      const cv::Range cols = BallSpan(p.x(), p.z(), pixel.x, focal_px.x(), size.width);
      const cv::Range rows = BallSpan(p.y(), p.z(), pixel.y, focal_px.y(), size.height);
      const cv::Rect window(cols.start, rows.start, cols.size(), rows.size());
      const Eigen::Vector3d normal =
          ransac ? RansacNormal(cloud, p, kNormalRadiusM, window, Random(pixel.y).Fork(pixel.x))
                 : LeastSpread(moments.Covariance(p, kNormalRadiusM, window));
      const double facing = normal.dot(p.cast<double>()) > 0 ? -1 : 1;
      Eigen::Vector3f::Map(normals(row, col).val) =
          (facing * level_from_camera * normal).cast<float>();
    }
  });
  return normals;
}

// Bilinear. Scaling back to unit length also takes away the weight of nodes without a normal.
cv::Mat3f InterpolateNodes(const cv::Mat3f& nodes, cv::Point origin, int stride,
                           const cv::Mat1w& counts) {
  const auto blend = [stride](const cv::Vec3f& a, const cv::Vec3f& b, int offset) {
    return a * static_cast<float>(stride - offset) + b * static_cast<float>(offset);
  };
  cv::Mat3f normals(counts.size());
  ParallelFor(normals.rows, [&](int row) {
    const auto [above, down] = std::div(origin.y + row, stride);
    for (int left = 0, col = -origin.x; col < normals.cols; ++left) {
      const cv::Vec3f first = blend(nodes(above, left), nodes(above + 1, left), down);
      const cv::Vec3f second = blend(nodes(above, left + 1), nodes(above + 1, left + 1), down);
      for (int across = 0; across < stride && col < normals.cols; ++across, ++col) {
        if (col >= 0) {
          const cv::Vec3f sum = blend(first, second, across);
          const float length = std::sqrt(sum.dot(sum));
          normals(row, col) = counts(row, col) != 0 && length > 0 ? sum / length : cv::Vec3f();
        }
      }
    }
  });
  return normals;
}

}  // namespace

cv::Mat3f SurfaceNormals(const DepthImage& depth, const Eigen::Vector3d& down_in_camera,
                         cv::Rect area, bool ransac) {
  const int stride = cvCeil(std::sqrt(depth.counts.total() / kMostNodes));
  const cv::Rect nodes(cv::Point(area.x / stride, area.y / stride),
                       cv::Point((area.br().x - 1) / stride + 2, (area.br().y - 1) / stride + 2));
  const cv::Mat3f fitted = FitNodes(depth, LevelFromCamera(down_in_camera), nodes, stride, ransac);
  return InterpolateNodes(fitted, area.tl() - nodes.tl() * stride, stride, depth.counts(area));
}

}  // namespace stepbench
