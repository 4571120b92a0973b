#pragma once

#include <span>
#include <string_view>

#include "core/config/options.h"

namespace stepbench {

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

  double warp_m = 0;
  double warp_per_m = 0;
  double warp_px = 30;

  double lateral_px = 0;
  double lateral_slant_px = 0;
  double blur_px = 0;
  double flying_share = 1;

  double max_incidence_deg = 90;
  double min_signal = 0;
  double gloss_loss = 0;
  double dropout_spread = 0.25;

  bool operator==(const DepthSensor&) const = default;
};

struct DepthPreset {
  std::string_view name;
  std::string_view summary;
  DepthSensor sensor;
};

[[nodiscard]] std::span<const DepthPreset> DepthPresets();

// Reads `depth` in [rig], then whatever overrides that preset in [rig.depth_sensor].
[[nodiscard]] DepthSensor ConfigureDepthSensor(Options rig, std::string_view default_preset);

}  // namespace stepbench
