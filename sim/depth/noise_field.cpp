#include "sim/depth/noise_field.h"

#include <span>

#include <Eigen/Core>
#include <opencv2/imgproc.hpp>

#include "core/units.h"

namespace stepbench {
namespace {

// A real Xtion's bands are this even, and fall this fast.
constexpr double kWidthSpread = 0.15;
constexpr double kHeightSpread = 0.25;
constexpr double kFallPx = 0.6;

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

cv::Mat1f BlendedNoise(cv::Size size, const NoiseStreams& streams) {
  const double kept = streams.persistence;
  cv::Mat1f noise = WhiteNoise(size, kept < 1 ? streams.fresh : streams.fixed);
  if (kept > 0 && kept < 1) {
    cv::addWeighted(noise, std::sqrt(1 - kept), WhiteNoise(size, streams.fixed), std::sqrt(kept), 0,
                    noise);
  }
  return noise;
}

double LengthAlong(const NoiseShape& shape, int axis) {
  return std::max(0.1, shape.length_px * std::pow(shape.stretch, axis == 0 ? 0.5 : -0.5));
}

// Nodes lie 1.4 of the Gaussian's sigmas apart, so a longer length draws fewer numbers.
double NodeSpacing(double length_px) { return std::max(1.0, 0.7 * length_px); }

// Each row gains a Gaussian mix of the four nearest rows of nodes. Weights of unit length keep the
// variance at 1 between the nodes too, which plain interpolation would not.
void SpreadRows(const cv::Mat1f& nodes, double length_px, float weight, cv::Mat1f& field) {
  const double spacing_px = NodeSpacing(length_px);
  for (int row = 0; row < field.rows; ++row) {
    const int first = static_cast<int>(row / spacing_px);
    const Eigen::Array4d offsets_px = (Eigen::Array4d(-1, 0, 1, 2) + first) * spacing_px - row;
    // The far tails are cut, since numbers too small for a float are slow to multiply.
    const Eigen::Array4d exponents = (-2 * (offsets_px / length_px).square()).max(-30);
    const Eigen::Vector4f weights = weight * exponents.exp().matrix().normalized().cast<float>();
    const auto node = [&](int tap) {
      return weights[tap] * Eigen::Map<const Eigen::ArrayXf>(nodes[first + tap], nodes.cols);
    };
    Eigen::Map<Eigen::ArrayXf>(field[row], field.cols) += node(0) + node(1) + node(2) + node(3);
  }
}

void AddBlotches(const NoiseShape& shape, float weight, const NoiseStreams& streams,
                 cv::Mat1f& field) {
  const auto count = [&](int pixels, int axis) {
    return static_cast<int>(pixels / NodeSpacing(LengthAlong(shape, axis))) + 4;
  };
  const cv::Size nodes(count(field.rows, 1), count(field.cols, 0));
  cv::Mat1f columns = cv::Mat1f::zeros(field.cols, nodes.width);
  SpreadRows(BlendedNoise(nodes, streams), LengthAlong(shape, 0), 1, columns);
  SpreadRows(columns.t(), LengthAlong(shape, 1), weight, field);
}

// As on real structured-light sensors, each band climbs in its middle and falls within two pixels.
cv::Mat1f Sawtooth(int pixels, double length_px, double shift, Random random) {
  cv::Mat1f teeth(1, pixels);
  const double direction = random.Sign() * std::sqrt(140.0 / 17);
  double end_px = length_px * (std::clamp(shift, -1.0, 1.0) - 1 - random.Uniform(0, 1));
  for (int at = 0; at < pixels;) {
    const double width_px = std::max(2.0, length_px * (1 + random.Spread(kWidthSpread)));
    const double height = direction * (1 + kHeightSpread * random.Normal());
    for (end_px += width_px; at < pixels && at < end_px; ++at) {
      const double left = (end_px - at) / width_px;
      teeth(at) = static_cast<float>(height * (left * left * (3 - 2 * left) - 0.5));
    }
  }
  cv::GaussianBlur(teeth, teeth, {5, 1}, kFallPx);
  return teeth;
}

}  // namespace

double NoiseShape::Correlation(int axis, double lag_px) const {
  if (kind == kBlotches) {
    return std::exp(-Square(lag_px / LengthAlong(*this, axis)));
  }
  if (axis == (kind == kRowBands ? 0 : 1)) {
    return 1;
  }
  // The first harmonics, each of which the uneven widths put out of step in time.
  const double turns = lag_px / std::max(2.0, length_px);
  double sum = 0;
  double whole = 0;
  for (int n = 1; n <= 12; ++n) {
    const double power = std::exp(-Square(2 * kPi * n * kFallPx / std::max(2.0, length_px))) *
                         Square((1 + 3 / Square(kPi * n)) / n);
    sum += power * std::cos(2 * kPi * n * turns) *
           std::exp(-Square(2 * kPi * n * kWidthSpread) / 6 * turns);
    whole += power;
  }
  return sum / whole;
}

void AddNoiseField(const NoiseShape& shape, float weight, const NoiseStreams& streams,
                   cv::Mat1f& field) {
  if (shape.kind == NoiseShape::kBlotches) {
    AddBlotches(shape, weight, streams, field);
    return;
  }
  const bool of_rows = shape.kind == NoiseShape::kRowBands;
  // Real bands keep their shape, and change only by shifting.
  const double shift = (1 - streams.persistence) / 4 * Random(streams.fresh).Normal();
  const cv::Mat1f teeth =
      weight * Sawtooth(of_rows ? field.rows : field.cols, shape.length_px, shift, streams.fixed);
  for (int row = 0; row < field.rows; ++row) {
    if (cv::Mat1f line = field.row(row); of_rows) {
      line += teeth(row);
    } else {
      line += teeth;
    }
  }
}

}  // namespace stepbench
