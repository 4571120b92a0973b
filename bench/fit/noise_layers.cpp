#include "bench/fit/noise_layers.h"

#include "bench/fit/least_squares.h"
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
}

NoiseLayers::Bends NoiseLayers::Predict() const {
  Bends variances = Bends::Zero();
  for (const auto& [deviation, shape] : layers_) {
    if (deviation == 0) {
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
  Eigen::Matrix<double, 3, kBlotchy> numbers;
  for (int i = 0; i < kBlotchy; ++i) {
    numbers.col(i) << layers_[i].deviation, layers_[i].shape.length_px, layers_[i].shape.stretch;
  }
  return numbers.reshaped().array().log();
}

NoiseLayers NoiseLayers::With(const Eigen::VectorXd& logarithms) const {
  const Eigen::Array<double, 3, kBlotchy> numbers = logarithms.reshaped(3, kBlotchy).array().exp();
  NoiseLayers other = *this;
  for (int i = 0; i < kBlotchy; ++i) {
    // The warp does not follow the noise's growth with range, so it must not take the noise's
    // place.
    const double length_px = std::clamp(numbers(1, i), i == kWarp ? 30 : 0.2, 200.0);
    other.layers_[i] = {numbers(0, i),
                        {NoiseShape::kBlotches, length_px, std::clamp(numbers(2, i), 0.1, 10.0)}};
  }
  return other;
}

NoiseLayers NoiseLayers::FittedTo(const Bends& target, const Bends& weights,
                                  const NoiseLayers& prior) const {
  // How far each layer's deviation, length and stretch are expected to stray, as logarithms.
  Eigen::Matrix<double, 3, kBlotchy> strays = Eigen::Vector3d(1, 0.5, 0.3).replicate<1, kBlotchy>();
  strays.col(kRipple).head<2>() << 2, 1;
  const Eigen::VectorXd expected = prior.Logarithms();
  const double level = (weights * (target / prior.Predict()).log()).sum() / weights.sum();
  const Residuals residuals = [&](const Eigen::VectorXd& logarithms) {
    const auto numbers = logarithms.reshaped(3, kBlotchy);
    Eigen::Matrix<double, 3, kBlotchy> moved = numbers - expected.reshaped(3, kBlotchy);
    moved.row(0).array() -= level;
    // A ripple of the main layer's size would trade places with it from round to round.
    const double overlap = std::log(2) + numbers(1, kMain) - numbers(1, kRipple);
    Eigen::VectorXd all(Roughness::kScales + moved.size() + 1);
    all << weights * (With(logarithms).Predict() / target).log(),
        moved.cwiseQuotient(strays).reshaped(), 20 * std::max(0.0, overlap);
    return all;
  };
  return With(LeastSquares(residuals, Logarithms()));
}

void NoiseLayers::SetBands(int axis, std::optional<double> width_px) {
  Layer& bands = layers_[axis == 0 ? kColumnBands : kRowBands];
  bands.deviation = width_px ? Noise() / 2 : 0;
  bands.shape.length_px = width_px.value_or(bands.shape.length_px);
}

void NoiseLayers::ScaleBands(int axis, double gain) {
  layers_[axis == 0 ? kColumnBands : kRowBands].deviation *= gain;
}

double NoiseLayers::Noise() const {
  double variance = 0;
  for (const Name name : {kMain, kGrain, kRipple, kRowBands, kColumnBands}) {
    variance += Square(layers_[name].deviation);
  }
  return std::sqrt(variance);
}

void NoiseLayers::Shape(DepthSensor& sensor) const {
  const Bends whole = Predict();
  const auto layer = [&](Name name) {
    NoiseLayers without = *this;
    without.layers_[name].deviation = 0;
    const bool shows = name == kMain || (without.Predict() / whole).minCoeff() < 0.93;
    const auto& [deviation, shape] = layers_[name];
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
