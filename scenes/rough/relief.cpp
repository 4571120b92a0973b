#include "scenes/rough/relief.h"

#include <opencv2/imgproc.hpp>

#include "scenes/shapes.h"

namespace stepbench {

using Eigen::Vector3d;

Relief::Relief(const cv::Mat1f& heights_m, double side_m, int quads, Mesh blades)
    : blades_(std::move(blades)), side_m_(side_m) {
  // Each vertex takes the mean of the four texels around it, at a size with two to a quad.
  cv::Mat1f fine;
  cv::resize(heights_m, fine, {2 * quads, 2 * quads}, 0, 0, cv::INTER_AREA);
  cv::flip(fine, fine, 0);
  cv::copyMakeBorder(fine, fine, 1, 1, 1, 1, cv::BORDER_WRAP);
  cv::resize(fine, grid_m_, {quads + 1, quads + 1}, 0, 0, cv::INTER_AREA);

  const auto [low_m, high_m] = std::ranges::minmax(std::span(grid_m_[0], grid_m_.total()));
  low_m_ = low_m;
  high_m_ = std::max(high_m, static_cast<float>(blades_.Bounds().max().z()));
  cv::Scalar deviation_m;
  cv::meanStdDev(grid_m_, cv::noArray(), deviation_m);
  rms_m_ = deviation_m[0];
}

std::shared_ptr<const Mesh> Relief::Patch(const cv::Rect& cells) const {
  return patches_.Get(cells, [&] { return Cut(cells); });
}

Mesh Relief::Cut(const cv::Rect& cells) const {
  const int quads = grid_m_.cols - 1;
  const cv::Rect part(cells.tl() * (quads / kCells), cells.size() * (quads / kCells));
  const std::vector<double> cols = EvenLines(part.x, part.br().x, 1);
  const std::vector<double> rows = EvenLines(part.y, part.br().y, 1);
  const auto point = [&](double col, double row) {
    return Vector3d(col / quads, row / quads, grid_m_(cvRound(row), cvRound(col)));
  };
  Mesh mesh = Sheet(cols, rows, point);

  // Where a step cuts the floor, a riser ends at the mean level, and these close what is above it.
  for (const double col : {cols.front(), cols.back()}) {
    mesh.Append(Sheet(rows, {0, 1}, [&](double row, double up) {
      Vector3d p = point(col, row);
      p.z() = up * std::max(p.z(), 0.0);
      return p;
    }));
  }
  const Eigen::Array3f per_m(1 / side_m_, 1 / side_m_, 1);
  for (const auto& blade : blades_.triangles) {
    const Eigen::Array3f root = blades_.positions[blade[0]].array() * per_m;
    if (part.contains({cvFloor(root.x() * quads), cvFloor(root.y() * quads)})) {
      const auto first = static_cast<std::uint32_t>(mesh.positions.size());
      for (const std::uint32_t corner : blade) {
        mesh.positions.emplace_back(blades_.positions[corner].array() * per_m);
      }
      mesh.triangles.push_back({first, first + 1, first + 2});
    }
  }

  // The finish holds the slopes, and a filter can average those where triangles are too small.
  mesh.normals.assign(mesh.positions.size(), Eigen::Vector3f::UnitZ());
  mesh.uvs.clear();
  for (Eigen::Vector3f& p : mesh.positions) {
    mesh.uvs.emplace_back(p.x(), -p.y());
    p.x() = (p.x() * kCells - cells.x) / cells.width;
    p.y() = (p.y() * kCells - cells.y) / cells.height;
  }
  return mesh;
}

}  // namespace stepbench
