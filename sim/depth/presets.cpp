#include <array>

#include "sim/depth/depth_sensor.h"

namespace stepbench {
namespace {

DepthSensor RealSenseD435() {
  return {.focal_px = 424,
          .min_range_m = 0.195,
          .max_range_m = 10,
          .baseline_m = 0.05,
          .left_band = true,
          .disparity_step_px = 1.0 / 32,
          .depth_step_m = 0.001,
          .noise_m = 0.0006,
          .disparity_noise_px = 0.06,
          .slant_gain = 0.2,
          .correlation_px = 9,
          .stretch = 1.9,
          .grain = {0.02, 3, 1},
          .ripple = {0.35, 18, 1.4},
          .tails = 0.35,
          .persistence = 0.25,
          .pattern_persistence = 0.5,
          .warp_per_m2 = 0.003,
          .warp_px = 80,
          .warp_stretch = 1.4,
          .lateral_px = 0.5,
          .blur_px = 1.7,
          .flying_from = 0.15,
          .flying_share = 0,
          .edge_loss = 0.25,
          .max_incidence_deg = 87,
          .min_signal = 0.0005,
          .gloss_loss = 0.8,
          .hole_px = 13};
}

// The same imagers and matcher, so the same errors in disparity.
DepthSensor RealSenseD455() {
  DepthSensor sensor = RealSenseD435();
  sensor.warp_per_m2 *= sensor.baseline_m / 0.095;
  sensor.baseline_m = 0.095;
  sensor.min_range_m = 0.35;
  sensor.max_range_m = 20;
  return sensor;
}

}  // namespace

// docs/sensors.md says which of these numbers are published, fitted or assumed.
std::span<const DepthPreset> DepthPresets() {
  static const std::array presets = {
      DepthPreset{"ideal", "Exact depth at every pixel", {}},
      DepthPreset{"kinect-v1",
                  "Structured light: coarse steps, bands, ragged edges and shadows",
                  {.focal_px = 585,
                   .min_range_m = 0.5,
                   .max_range_m = 5,
                   .baseline_m = 0.075,
                   .disparity_step_px = 1.0 / 8,
                   .noise_m = 0.0007,
                   .disparity_noise_px = 0.047,
                   .slant_gain = 0.27,
                   .correlation_px = 2,
                   .stretch = 4.5,
                   .grain = {0.1, 3, 0.33},
                   .ripple = {0.5, 4.9, 2.7},
                   .column_bands = {0.3, 47},
                   .tails = 0.4,
                   .persistence = 0.1,
                   .pattern_persistence = 0.9,
                   .warp_per_m2 = 0.0022,
                   .warp_px = 90,
                   .lateral_px = 0.8,
                   .lateral_slant_px = 0.035,
                   .blur_px = 1.5,
                   .flying_share = 0,
                   .max_incidence_deg = 82,
                   .min_signal = 0.002,
                   .gloss_loss = 0.8,
                   .hole_px = 14}},
      DepthPreset{"realsense-d435", "Active stereo: blotchy noise that grows with range squared",
                  RealSenseD435()},
      DepthPreset{"realsense-d455", "The D435 with nearly twice the baseline, and half the noise",
                  RealSenseD455()},
      DepthPreset{"azure-kinect",
                  "Time of flight: fine noise, flying pixels, blind to dark surfaces",
                  {.focal_px = 504,
                   .min_range_m = 0.5,
                   .max_range_m = 3.86,
                   .depth_step_m = 0.001,
                   .noise_m = 0.0005,
                   .noise_per_m = 0.001,
                   .noise_origin_m = 0.5,
                   .slant_gain = 0.1,
                   .correlation_px = 1,
                   .blur_px = 0.5,
                   .flying_share = 0.5,
                   .max_incidence_deg = 85,
                   .min_signal = 0.003,
                   .gloss_loss = 0.8}},
      DepthPreset{"iphone-lidar",
                  "ARKit's depth: coarse, smooth, gently warped and without holes",
                  {.focal_px = 212,
                   .max_range_m = 5,
                   .depth_step_m = 0.001,
                   .noise_m = 0.0001,
                   .noise_per_m = 0.00045,
                   .correlation_px = 1,
                   .warp_m = 0.001,
                   .warp_per_m = 0.003,
                   .blur_px = 2.1}},
  };
  return presets;
}

}  // namespace stepbench
