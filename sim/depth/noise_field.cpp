#include "sim/depth/noise_field.h"

#include <span>

#include <Eigen/Core>

namespace stepbench {
namespace {

// The sum of four uniform numbers is near enough to normal, and ten times as fast.
cv::Mat1f WhiteNoise(cv::Size size, Random random) {
  constexpr float kMean = 2 * 65535;
  constexpr float kSigma = 37837.2F;
  cv::Mat1f noise(size);
  for (float& value : std::span(noise[0], noise.total())) {
    const std::uint64_t bits = random.Bits();
    const int sum =
        (bits & 0xffff) + ((bits >> 16) & 0xffff) + ((bits >> 32) & 0xffff) + (bits >> 48);
    value = (sum - kMean) * (1 / kSigma);
  }
  return noise;
}

// Each row of the result is a Gaussian mix of the four nearest rows of nodes. Weights of unit
// length keep the variance at 1 between the nodes too, which plain interpolation would not.
cv::Mat1f SpreadRows(const cv::Mat1f& nodes, int rows, double spacing_px, double length_px) {
  cv::Mat1f field(rows, nodes.cols);
  for (int row = 0; row < rows; ++row) {
    const int first = static_cast<int>(row / spacing_px);
    const Eigen::Array4d offsets_px = (Eigen::Array4d(-1, 0, 1, 2) + first) * spacing_px - row;
    const Eigen::Vector4f weights =
        (-2 * (offsets_px / length_px).square()).exp().matrix().normalized().cast<float>();
    const auto node = [&](int tap) {
      return weights[tap] * Eigen::Map<const Eigen::ArrayXf>(nodes[first + tap], nodes.cols);
    };
    Eigen::Map<Eigen::ArrayXf>(field[row], field.cols) = node(0) + node(1) + node(2) + node(3);
  }
  return field;
}

}  // namespace

cv::Mat1f NoiseField(cv::Size size, double length_px, Random random) {
  if (length_px < 0.5) {
    return WhiteNoise(size, random);
  }
  // Nodes lie 1.4 of the Gaussian's sigmas apart, so a longer length draws fewer numbers.
  const double spacing_px = std::max(1.0, 0.7 * length_px);
  const auto count = [&](int pixels) { return static_cast<int>(pixels / spacing_px) + 4; };
  const cv::Mat1f columns = WhiteNoise({count(size.height), count(size.width)}, random);
  const cv::Mat1f rows = SpreadRows(columns, size.width, spacing_px, length_px).t();
  return SpreadRows(rows, size.height, spacing_px, length_px);
}

}  // namespace stepbench
