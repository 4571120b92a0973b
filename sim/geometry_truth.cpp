#include "sim/geometry_truth.h"

#include <cmath>
#include <limits>

namespace stepbench {

cv::Mat3f TrueNormals(const Rendering& rendering, const Intrinsics& camera) {
  const auto rays = RaysOf(camera);
  const cv::Rect image({}, camera.Size());
  const auto point = [&](cv::Point p) -> Eigen::Vector3f {
    return rendering.depth_m(p) * (*rays)(p.y, p.x);
  };
  // Inverse depth is linear across a plane, so the side on which it bends less holds no crease.
  const auto tangent = [&](cv::Point p, cv::Point step) {
    const auto inverse = [&](int steps) {
      const cv::Point q = p + steps * step;
      const bool same = image.contains(q) && rendering.objects(q) == rendering.objects(p);
      return same ? 1 / rendering.depth_m(q) : 0;
    };
    Eigen::Vector3f best = Eigen::Vector3f::Zero();
    float least_bend = std::numeric_limits<float>::infinity();
    for (const int side : {1, -1}) {
      const float bend = std::abs(inverse(0) - 2 * inverse(side) + inverse(2 * side));
      if (inverse(side) > 0 && bend < least_bend) {
        least_bend = bend;
        best = static_cast<float>(side) * (point(p + side * step) - point(p));
      }
    }
    return best;
  };
  cv::Mat3f normals = cv::Mat3f::zeros(camera.Size());
  for (cv::Point p; p.y < image.height; ++p.y) {
    for (p.x = 0; p.x < image.width; ++p.x) {
      if (rendering.objects(p) != 0) {
        Eigen::Vector3f::Map(normals(p).val) =
            tangent(p, {0, 1}).cross(tangent(p, {1, 0})).normalized();
      }
    }
  }
  return normals;
}

cv::Mat2f TrueFlow(const cv::Mat1f& depth_m, const View& from, const View& to) {
  const auto rays = RaysOf(from.camera);
  const Eigen::Isometry3d to_from_from = to.world_from_camera.inverse() * from.world_from_camera;
  cv::Mat2f flow(depth_m.size(), cv::Vec2f::all(kUnknownFlow));
  for (int row = 0; row < flow.rows; ++row) {
    for (int col = 0; col < flow.cols; ++col) {
      const Eigen::Vector3d p =
          to_from_from * (depth_m(row, col) * (*rays)(row, col)).cast<double>();
      if (depth_m(row, col) > 0 && p.z() > 0) {
        Eigen::Vector2f::Map(flow(row, col).val) =
            (to.camera.Project(p) - Eigen::Vector2d(col, row)).cast<float>();
      }
    }
  }
  return flow;
}

}  // namespace stepbench
