#include "scenes/painter.h"

#include <cmath>

#include <opencv2/imgproc.hpp>

namespace stepbench {

Painter::Painter(Pattern pattern, int side_px, double side_m)
    : light(side_px, side_px, 1.0F),
      warmth(side_px, side_px, 0.0F),
      random(Random(0).Fork("texture").Fork(static_cast<int>(pattern))),
      side_m(side_m) {}

Field Painter::Noise(int across, int down) {
  Field cells(down, across);
  for (float& cell : cells) {
    cell = static_cast<float>(random.Spread(2));
  }
  constexpr int kMargin = 2;  // What cubic interpolation reads beyond the edge.
  const cv::Size scale(light.cols / across, light.rows / down);
  cv::copyMakeBorder(cells, cells, kMargin, kMargin, kMargin, kMargin, cv::BORDER_WRAP);
  cv::resize(cells, cells, {}, scale.width, scale.height, cv::INTER_CUBIC);
  return cells(cv::Rect(cv::Point(scale * kMargin), light.size()));
}

Field Painter::Mottle(std::initializer_list<int> cell_counts, double amount) {
  Field sum = Field::zeros(light.size());
  for (const int cells : cell_counts) {
    cv::scaleAdd(Noise(cells, cells), amount / std::sqrt(cell_counts.size()), sum, sum);
  }
  return sum;
}

void Painter::Veins(double width, double darkness) {
  const Field distance = cv::abs(Mottle({4, 8}, 1) + Mottle({32, 128}, 0.08));
  light = light.mul(1 - darkness * cv::max(1 - distance / width, 0));
}

void Painter::Blocks(const Bond& bond) {
  const Field whole = light.clone();
  const double texel_m = side_m / light.cols;
  const auto face_at = [&](double at, int count) {  // 0 in a joint, and 1 clear of it.
    const double gap_m = (0.5 - std::abs(at - std::floor(at) - 0.5)) * side_m / count;
    return std::clamp((gap_m - bond.joint_m / 2) / texel_m + 0.5, 0.0, 1.0);
  };
  std::vector<cv::Vec3d> blocks(bond.across * bond.down);
  for (cv::Vec3d& block : blocks) {
    block = {random.Spread(1.7 * bond.shades), random.Spread(0.4 * bond.shades),
             random.Uniform(0, light.rows)};
  }
  // All rows of a course cross the same blocks and joints.
  std::vector<std::pair<cv::Vec3d, double>> columns(light.cols);
  for (int row = 0, laid = -1; row < light.rows; ++row) {
    const double y = (row + 0.5) * bond.down / light.rows;
    const int course = static_cast<int>(y);
    for (int col = 0; course != laid && col < light.cols; ++col) {
      const double x = (col + 0.5) * bond.across / light.cols + bond.stagger * course;
      columns[col] = {blocks[course * bond.across + static_cast<int>(x) % bond.across],
                      face_at(x, bond.across)};
    }
    laid = course;
    const double row_face = face_at(y, bond.down);
    for (int col = 0; col < light.cols; ++col) {
      const auto& [block, column_face] = columns[col];
      const double face = std::min(row_face, column_face);
      const float grain = whole((row + static_cast<int>(block[2])) % light.rows, col);
      light(row, col) = grain * (bond.joint_light + face * (1 + block[0] - bond.joint_light));
      warmth(row, col) += face * block[1];
    }
  }
}

Texture Painter::Bake() const {
  constexpr float kMean = 65535.0F / 3;  // Leaves room for bright specks.
  cv::Mat3w rgb(light.size());
  for (int row = 0; row < rgb.rows; ++row) {
    for (int col = 0; col < rgb.cols; ++col) {
      const float cast = warmth(row, col);
      rgb(row, col) = cv::Vec3f(1 + cast, 1, 1 - cast) * kMean * std::max(light(row, col), 0.1F);
    }
  }
  return {rgb, side_m};
}

}  // namespace stepbench
