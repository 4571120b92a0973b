#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <optional>
#include <span>
#include <string_view>

#include "core/config/options.h"
#include "sim/depth/fixed_pattern.h"
#include "sim/depth/stereo_head.h"

namespace stepbench {

// A part of the noise, with its share of the variance.
struct NoiseLayer {
  double share = 0;
  double length_px = 0;
  double stretch = 1;

  bool operator==(const NoiseLayer&) const = default;
};

// One model for every depth camera; docs/sensors.md has its equations. A zero turns an effect off,
// so the defaults are a perfect sensor. Lengths in pixels count the sensor's own pixels.
struct DepthSensor {
  double focal_px = 0;  // 0 is the colour camera's.
  double min_range_m = 0;
  double max_range_m = 0;

  double baseline_m = 0;
  bool left_band = false;
  double disparity_step_px = 0;
  double depth_step_m = 0;

  double noise_m = 0;
  double noise_per_m = 0;
  double noise_per_m2 = 0;
  double noise_origin_m = 0;
  double disparity_noise_px = 0;
  double slant_gain = 0;
  double slant_noise_m = 0;
  double slant_clamp_deg = 80;
  double correlation_px = 0;
  double stretch = 1;
  NoiseLayer grain;
  NoiseLayer ripple;
  NoiseLayer row_bands;
  NoiseLayer column_bands;
  double tails = 0;
  double persistence = 0;
  double pattern_persistence = 1;
  std::shared_ptr<const FixedPattern> pattern;  // Replaces what persists, but for bands.

  double warp_m = 0;
  double warp_per_m = 0;
  double warp_per_m2 = 0;
  double warp_px = 30;
  double warp_stretch = 1;
  double sink = 0;

  double lateral_px = 0;
  double lateral_slant_px = 0;
  double blur_px = 0;
  double flying_from = 0.02;
  double flying_share = 1;
  double edge_loss = 0;

  double max_incidence_deg = 90;
  double min_signal = 0;
  double gloss_loss = 0;
  double dropout_spread = 0.25;
  double hole_share = 0;
  double hole_px = 0;

  bool shadows = true;  // Of the baseline.

  // If it is set, two images are matched, and of the model only `AfterMatching` applies.
  std::optional<StereoHead> stereo;

  // The share of the noise's variance that no layer takes.
  [[nodiscard]] double MainShare() const {
    return 1 - grain.share - ripple.share - row_bands.share - column_bands.share;
  }
  // Nguyen et al.'s theta / (pi/2 - theta), clamped because it diverges at grazing angles.
  [[nodiscard]] double Slant(double cosine) const;
  // The share of `sink` at a slant: 1% at 72 degrees, and all of it at 80.
  [[nodiscard]] static float SinkAt(float slant) {
    const float share = std::min(slant / 8, 1.0F);
    const float cube = share * share * share;
    return share * cube * cube;
  }
  // Only what the sensor does to an edge.
  [[nodiscard]] DepthSensor Optics() const;
  // Only the errors of its calibration, its rounding and its range, for half as many rows.
  [[nodiscard]] DepthSensor AfterMatching() const;

  bool operator==(const DepthSensor&) const = default;
};

// The deviations of a sensor's errors in inverse depth w, where an error e in depth is -e w^2.
class NoiseCurves {
 public:
  NoiseCurves(const DepthSensor& sensor, double focal_px);

  [[nodiscard]] bool HasNoise() const { return Noise(1.1F, 1) > 0; }
  [[nodiscard]] bool HasWarp() const { return Warp(1) > 0; }
  [[nodiscard]] bool FeelsSlant() const { return slant_gain_ + slanted_ > 0; }

  [[nodiscard]] float Noise(float w, float slant) const {
    const float beyond = std::abs(1 - origin_m_ * w);  // |z - origin| w
    const float facing = (constant_ * w + linear_ * beyond) * w + quadratic_ * beyond * beyond;
    return (facing + disparity_) * (1 + slant_gain_ * slant) +
           slanted_ * slant * slant * w * w * std::sqrt(w);
  }
  [[nodiscard]] float Warp(float w) const { return (warp_[0] * w + warp_[1]) * w + warp_[2]; }

 private:
  float origin_m_;
  float constant_;
  float linear_;
  float quadratic_;
  float disparity_;
  float slant_gain_;
  float slanted_;
  std::array<float, 3> warp_;
};

struct DepthPreset {
  std::string_view name;
  std::string_view summary;
  DepthSensor sensor;
};

[[nodiscard]] std::span<const DepthPreset> DepthPresets();

// Reads `depth` in [rig], then whatever overrides that preset in [rig.depth_sensor].
[[nodiscard]] DepthSensor ConfigureDepthSensor(Options rig, std::string_view default_preset);

// Whether a key belongs to a stage of the model that matching two images replaces.
[[nodiscard]] bool IsIdleInStereo(const std::string& key);

// Declares the keys of [rig.depth_sensor], with `sensor` as their defaults.
void DeclareDepthSensor(Options options, DepthSensor& sensor);

}  // namespace stepbench
