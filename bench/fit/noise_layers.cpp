#include "bench/fit/noise_layers.h"

#include "bench/fit/least_squares.h"
#include "core/os/parallel.h"
#include "core/units.h"

namespace stepbench {
namespace {

constexpr int kLevels = Roughness::kLevels;

// Along one axis and for each size of box: the variance of a box's mean, and of a bend.
std::array<Eigen::Array<double, kLevels, 1>, 2> BoxVariances(const NoiseShape& shape, int axis) {
  std::array<double, 3 << (kLevels - 1)> correlations = {};
  for (std::size_t lag = 0; lag < correlations.size(); ++lag) {
    correlations[lag] = shape.Correlation(axis, static_cast<double>(lag));
  }
  std::array<Eigen::Array<double, kLevels, 1>, 2> variances;
  for (int level = 0; level < kLevels; ++level) {
    const int side = 1 << level;
    const auto covariance = [&](int boxes_apart) {
      double sum = 0;
      for (int lag = 1 - side; lag < side; ++lag) {
        sum += (side - std::abs(lag)) * correlations[std::abs(boxes_apart * side + lag)];
      }
      return sum / Square(side);
    };
    variances[0][level] = covariance(0);
    variances[1][level] = 6 * covariance(0) - 8 * covariance(1) + 2 * covariance(2);
  }
  return {variances[0].max(0), variances[1].max(0)};
}

}  // namespace

// A layer that the sensor lacks starts faint, and at a likely size.
NoiseLayers::NoiseLayers(const DepthSensor& sensor, double noise, double warp, double image_px)
    : image_px_(image_px) {
  constexpr double kFaint = 0.04;
  const double main_px = std::max(sensor.correlation_px, 0.5);
  const auto layer = [&](const NoiseLayer& own, NoiseShape::Kind kind, double likely_px) {
    return Layer{
        noise * std::max(kFaint, std::sqrt(std::max(0.0, own.share))),
        {kind, image_px * (own.share > 0 ? std::max(own.length_px, 0.5) : likely_px), own.stretch}};
  };
  using enum NoiseShape::Kind;
  layers_ = {layer({sensor.MainShare(), main_px, sensor.stretch}, kBlotches, main_px),
             layer(sensor.grain, kBlotches, main_px / 3),
             layer(sensor.ripple, kBlotches, 3 * main_px),
             Layer{std::max(warp, kFaint * noise),
                   {kBlotches, warp > 0 ? image_px * sensor.warp_px : 70, sensor.warp_stretch}},
             layer(sensor.row_bands, kRowBands, 20),
             layer(sensor.column_bands, kColumnBands, 20)};
  layers_[Name::kRowBands].present = sensor.row_bands.share > 0;
  layers_[Name::kColumnBands].present = sensor.column_bands.share > 0;
}

NoiseLayers::Bends NoiseLayers::Predict() const {
  Bends variances = Bends::Zero();
  for (const auto& [deviation, shape, present] : layers_) {
    if (!present) {
      continue;
    }
    const std::array along = {BoxVariances(shape, 0), BoxVariances(shape, 1)};
    for (int i = 0; i < variances.size(); ++i) {
      const auto [axis, levels] = Roughness::Scale::At(i);
      variances[i] +=
          Square(deviation) * along[axis][1][levels[axis]] * along[1 - axis][0][levels[1 - axis]];
    }
  }
  return variances.sqrt();
}

Eigen::VectorXd NoiseLayers::Logarithms() const {
  Eigen::Matrix<double, 3, kCount> numbers;
  for (int i = 0; const auto& [deviation, shape, present] : layers_) {
    numbers.col(i++) << deviation, shape.length_px, shape.stretch;
  }
  return numbers.reshaped().array().log();
}

NoiseLayers NoiseLayers::With(const Eigen::VectorXd& logarithms) const {
  NoiseLayers other = *this;
  // The warp does not follow the noise's growth with range, so it must not take the noise's place.
  constexpr std::array<double, kCount> kLeastPx = {0.2, 0.2, 0.2, 30, 8, 8};
  for (int i = 0; auto& [deviation, shape, present] : other.layers_) {
    const double least_px = kLeastPx[i / 3];
    deviation = std::exp(logarithms[i++]);
    shape.length_px = std::clamp(std::exp(logarithms[i++]), least_px, 200.0);
    shape.stretch = std::clamp(std::exp(logarithms[i++]), 0.1, 10.0);
  }
  return other;
}

NoiseLayers NoiseLayers::FittedTo(const Bends& target, const Bends& weights,
                                  const NoiseLayers& prior, bool search_bands) const {
  // How far each layer's deviation, length and stretch are expected to stray, as logarithms.
  Eigen::Matrix<double, 3, kCount> strays = Eigen::Vector3d(1, 0.5, 0.3).replicate<1, kCount>();
  strays.col(kRipple).head<2>() << 2, 1;
  strays.rightCols<2>().row(1).setConstant(2);
  const Eigen::VectorXd expected = prior.Logarithms();
  const double level = (weights * (target / prior.Predict()).log()).sum() / weights.sum();
  const auto improved = [&](const NoiseLayers& start) {
    const Residuals residuals = [&](const Eigen::VectorXd& logarithms) {
      Eigen::Matrix<double, 3, kCount> moved = (logarithms - expected).reshaped(3, kCount);
      moved.row(0).array() -= level;
      for (const Name bands : {kRowBands, kColumnBands}) {
        const double own = logarithms[3 * bands] - std::log(layers_[bands].deviation);
        moved(0, bands) = pinned_[bands] ? 100 * own : 0.1 * moved(0, bands);
      }
      // A ripple of the main layer's size would trade places with it from round to round.
      const double overlap = std::log(2) + logarithms[3 * kMain + 1] - logarithms[3 * kRipple + 1];
      Eigen::VectorXd all(Roughness::kScales + moved.size() + 1);
      all << weights * (start.With(logarithms).Predict() / target).log(),
          moved.cwiseQuotient(strays).reshaped(), 20 * std::max(0.0, overlap);
      return all;
    };
    const Eigen::VectorXd found = LeastSquares(residuals, start.Logarithms());
    return std::pair(start.With(found), residuals(found).squaredNorm());
  };
  if (!search_bands) {
    return improved(*this).first;
  }
  NoiseLayers plain = *this;
  plain.layers_[kRowBands].present = plain.layers_[kColumnBands].present = false;
  auto best = improved(plain);
  for (const Name bands : {kColumnBands, kRowBands}) {
    const std::array widths_px = {10.0, 15.0, 22.0, 32.0, 45.0, 70.0};
    std::vector tries(widths_px.size(), best);
    ParallelFor(static_cast<int>(tries.size()), [&](int i) {
      NoiseLayers start = plain;
      start.layers_[kColumnBands] = best.first.layers_[kColumnBands];
      start.layers_[bands] = {0.4 * start.Noise(), {layers_[bands].shape.kind, widths_px[i]}};
      tries[i] = improved(start);
    });
    const auto banded = std::ranges::min(tries, {}, &decltype(best)::second);
    best = banded.second < 0.8 * best.second - 5 ? banded : best;
  }
  return best.first;
}

void NoiseLayers::PinBands(int axis, double gain) {
  const Name bands = axis == 0 ? kColumnBands : kRowBands;
  layers_[bands].deviation *= gain;
  pinned_[bands] = true;
}

double NoiseLayers::Noise() const {
  double variance = 0;
  for (const Name name : {kMain, kGrain, kRipple, kRowBands, kColumnBands}) {
    variance += layers_[name].present ? Square(layers_[name].deviation) : 0;
  }
  return std::sqrt(variance);
}

void NoiseLayers::Shape(DepthSensor& sensor) const {
  const Bends whole = Predict();
  const auto layer = [&](Name name) {
    NoiseLayers without = *this;
    without.layers_[name].deviation = 0;
    const bool shows = name == kMain || (without.Predict() / whole).minCoeff() < 0.93;
    const auto& [deviation, shape, present] = layers_[name];
    constexpr double kRoom = 0.995;  // So that shares add up to less than 1 once they are rounded.
    return shows ? NoiseLayer{kRoom * Square(deviation / Noise()), shape.length_px / image_px_,
                              shape.stretch}
                 : NoiseLayer();
  };
  sensor.correlation_px = layer(kMain).length_px;
  sensor.stretch = layer(kMain).stretch;
  sensor.grain = layer(kGrain);
  sensor.ripple = layer(kRipple);
  sensor.row_bands = layer(kRowBands);
  sensor.column_bands = layer(kColumnBands);
  sensor.warp_px = layers_[kWarp].shape.length_px / image_px_;
  sensor.warp_stretch = layers_[kWarp].shape.stretch;
}

}  // namespace stepbench
