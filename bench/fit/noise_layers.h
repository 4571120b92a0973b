#pragma once

#include <optional>

#include <Eigen/Core>

#include "bench/fit/floor_roughness.h"
#include "sim/depth/depth_sensor.h"
#include "sim/depth/noise_field.h"

namespace stepbench {

// A sensor's errors at one depth, as a sum of layers whose bends have a closed form.
class NoiseLayers {
 public:
  using Bends = Eigen::Array<double, Roughness::kScales, 1>;  // Deviations, by `Roughness::Scale`.

  // Lengths are then in the image's pixels, of which one of the sensor's spans `image_px`.
  NoiseLayers(const DepthSensor& sensor, double noise, double warp, double image_px);

  [[nodiscard]] Bends Predict() const;

  // The layers that best give `target`. Where it does not decide, they stay as in `prior`.
  [[nodiscard]] NoiseLayers FittedTo(const Bends& target, const Bends& weights,
                                     const NoiseLayers& prior) const;

  // Bands, across x (axis 0) or y, are measured directly, and a fit leaves them as they are.
  void SetBands(int axis, std::optional<double> width_px);
  void ScaleBands(int axis, double gain);

  // Sets the shares and the shapes. The two deviations are left to the caller.
  void Shape(DepthSensor& sensor) const;
  [[nodiscard]] double Noise() const;
  [[nodiscard]] double Warp() const { return layers_[kWarp].deviation; }

 private:
  enum Name : std::uint8_t { kMain, kGrain, kRipple, kWarp, kRowBands, kColumnBands, kCount };
  static constexpr int kBlotchy = kRowBands;  // The layers before the bands.
  struct Layer {
    double deviation = 0;
    NoiseShape shape;
  };

  [[nodiscard]] Eigen::VectorXd Logarithms() const;
  [[nodiscard]] NoiseLayers With(const Eigen::VectorXd& logarithms) const;

  std::array<Layer, kCount> layers_;
  double image_px_;
};

}  // namespace stepbench
