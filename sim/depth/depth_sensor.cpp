#include "sim/depth/depth_sensor.h"

#include <array>

#include <fmt/format.h>

namespace stepbench {
namespace {

// docs/sensors.md says which of these numbers are published, fitted or assumed.
constexpr std::array kDepthPresets = {
    DepthPreset{"ideal", "Exact depth at every pixel", {}},
    DepthPreset{"kinect-v1",
                "Structured light: coarse steps, ragged edges and shadows",
                {.focal_px = 585,
                 .min_range_m = 0.5,
                 .max_range_m = 5,
                 .baseline_m = 0.075,
                 .disparity_step_px = 1.0 / 8,
                 .noise_m = 0.0012,
                 .noise_per_m2 = 0.0019,
                 .noise_origin_m = 0.4,
                 .slant_noise_m = 0.0001,
                 .correlation_px = 3,
                 .lateral_px = 0.8,
                 .lateral_slant_px = 0.035,
                 .max_incidence_deg = 82,
                 .min_signal = 0.002,
                 .gloss_loss = 0.8}},
    DepthPreset{"realsense-d435",
                "Active stereo: blotchy noise that grows with range squared",
                {.focal_px = 424,
                 .min_range_m = 0.195,
                 .max_range_m = 10,
                 .baseline_m = 0.05,
                 .left_band = true,
                 .disparity_step_px = 1.0 / 32,
                 .disparity_noise_px = 0.08,
                 .slant_gain = 0.53,
                 .correlation_px = 15,
                 .lateral_px = 0.5,
                 .blur_px = 1,
                 .flying_share = 0.2,
                 .max_incidence_deg = 87,
                 .min_signal = 0.0005,
                 .gloss_loss = 0.8}},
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
                 .blur_px = 1.25}},
};

void DeclareOptics(Options& options, DepthSensor& sensor) {
  options.Number("focal_px", sensor.focal_px, {0, 20000},
                 "Native resolution, in pixels per radian; 0 is the colour camera's");
  options.Number("min_range_m", sensor.min_range_m, {0, 100}, "Nearer depths are invalid");
  options.Number("max_range_m", sensor.max_range_m, {0, 100},
                 "Farther depths are invalid; 0 is no limit");
  options.Number("baseline_m", sensor.baseline_m, {0, 1},
                 "To the projector or second camera on the right, which casts shadows");
  options.Flag("left_band", sensor.left_band, "Lose what is outside the second camera's view");
  options.Number("disparity_step_px", sensor.disparity_step_px, {0, 4}, "Rounding of disparity");
  options.Number("depth_step_m", sensor.depth_step_m, {0, 0.1}, "Rounding of depth");
  options.Number("lateral_px", sensor.lateral_px, {0, 10}, "Sideways noise, which frays edges");
  options.Number("lateral_slant_px", sensor.lateral_slant_px, {0, 1}, "Its growth with slant");
  options.Number("blur_px", sensor.blur_px, {0, 10}, "Sigma of the blur across edges");
  options.Number("flying_share", sensor.flying_share, {0, 1},
                 "Share of the pixels blurred across a gap that stay in mid-air");
}

void DeclareNoise(Options& options, DepthSensor& sensor) {
  options.Number("noise_m", sensor.noise_m, {0, 0.5}, "Sigma of depth at noise_origin_m");
  options.Number("noise_per_m", sensor.noise_per_m, {0, 0.1}, "Its growth with range");
  options.Number("noise_per_m2", sensor.noise_per_m2, {0, 0.1}, "Its growth with range squared");
  options.Number("noise_origin_m", sensor.noise_origin_m, {0, 10}, "Where that range is 0");
  options.Number("disparity_noise_px", sensor.disparity_noise_px, {0, 4}, "Sigma of disparity");
  options.Number("slant_gain", sensor.slant_gain, {0, 10},
                 "Noise is multiplied by 1 + this x slant; slant is 1 at 45 degrees, 8 at 80");
  options.Number("slant_noise_m", sensor.slant_noise_m, {0, 0.01},
                 "Noise grows by this x slant squared / sqrt(depth)");
  options.Number("slant_clamp_deg", sensor.slant_clamp_deg, {0, 89},
                 "Incidence beyond which noise grows no more");
  options.Number("correlation_px", sensor.correlation_px, {0, 500},
                 "Correlation length of noise and drop-outs; 0 is white noise");
  options.Number("warp_m", sensor.warp_m, {0, 0.5}, "Sigma of a smooth error that bends planes");
  options.Number("warp_per_m", sensor.warp_per_m, {0, 0.1}, "Its growth with depth");
  options.Number("warp_px", sensor.warp_px, {0, 2000}, "Its correlation length");
}

void DeclareDropouts(Options& options, DepthSensor& sensor) {
  options.Number("max_incidence_deg", sensor.max_incidence_deg, {0, 90},
                 "Incidence at which half the pixels drop out");
  options.Number("min_signal", sensor.min_signal, {0, 10},
                 "Albedo x cos(incidence) / depth squared at which half the pixels drop out");
  options.Number("gloss_loss", sensor.gloss_loss, {0, 1},
                 "Share of that signal that full gloss mirrors away at grazing angles");
  options.Number("dropout_spread", sensor.dropout_spread, {0, 1},
                 "Relative sigma of both limits; 0 makes them sharp");
}

void RefuseContradictions(const Options& options, const DepthSensor& sensor) {
  if (sensor.max_range_m > 0 && sensor.min_range_m >= sensor.max_range_m) {
    options.Refuse(options.Given("min_range_m") ? "min_range_m" : "max_range_m",
                   fmt::format("min_range_m ({}) must be below max_range_m ({})",
                               sensor.min_range_m, sensor.max_range_m));
  }
  for (const auto& [name, on] : {std::pair("disparity_step_px", sensor.disparity_step_px > 0),
                                 std::pair("disparity_noise_px", sensor.disparity_noise_px > 0)}) {
    if (on && sensor.baseline_m == 0) {
      options.Refuse(name, "disparity needs a baseline. Set baseline_m above 0, or this key to 0");
    }
  }
}

}  // namespace

std::span<const DepthPreset> DepthPresets() { return kDepthPresets; }

DepthSensor ConfigureDepthSensor(Options rig, std::string_view default_preset) {
  DepthSensor sensor =
      rig.Entry("depth", default_preset, DepthPresets(), "Defaults for rig.depth_sensor").sensor;
  Options options = rig.Section("depth_sensor");
  DeclareOptics(options, sensor);
  DeclareNoise(options, sensor);
  DeclareDropouts(options, sensor);
  RefuseContradictions(options, sensor);
  return sensor;
}

}  // namespace stepbench
