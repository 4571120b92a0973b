#include "sim/depth/depth_sensor.h"

#include <regex>

#include <fmt/format.h>

#include "core/io/image_file.h"
#include "core/units.h"

namespace stepbench {
namespace {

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
  options.Number("flying_from", sensor.flying_from, {0, 1},
                 "A pixel that the blur moves by this share of its depth is flying");
  options.Number("flying_share", sensor.flying_share, {0, 1},
                 "Share of those that stay in mid-air; the rest return to their surface");
  options.Number("edge_loss", sensor.edge_loss, {0, 1},
                 "Share of the length of a jump along which the blurred pixels are lost");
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
}

void DeclareLayer(Options options, NoiseLayer& layer, std::string_view what) {
  options.Number("share", layer.share, {0, 1}, fmt::format("Of the noise's variance, in {}", what));
  options.Number("length_px", layer.length_px, {0, 500}, "Their correlation length, or width");
}

void DeclarePatterns(Options& options, DepthSensor& sensor) {
  constexpr Range kStretches = {0.1, 10};
  options.Number("correlation_px", sensor.correlation_px, {0, 500},
                 "Correlation length of the noise that no layer takes; 0 is white noise");
  options.Number("stretch", sensor.stretch, kStretches,
                 "How many times as long that is along rows as along columns");
  DeclareLayer(options.Section("grain"), sensor.grain, "finer specks");
  options.Number("grain.stretch", sensor.grain.stretch, kStretches, "Along rows, as above");
  DeclareLayer(options.Section("ripple"), sensor.ripple, "broader blotches");
  options.Number("ripple.stretch", sensor.ripple.stretch, kStretches, "Along rows, as above");
  DeclareLayer(options.Section("row_bands"), sensor.row_bands, "bands along the rows");
  DeclareLayer(options.Section("column_bands"), sensor.column_bands, "bands along the columns");
  options.Number("tails", sensor.tails, {0, 1.5},
                 "Deviation of log sigma from patch to patch, which gives heavy tails");
  options.Number(
      "persistence", sensor.persistence, {0, 1},
      "Share of the variance of that noise and the grain that stays from frame to frame");
  options.Number("pattern_persistence", sensor.pattern_persistence, {0, 1},
                 "The same for ripple, bands and warp");
  options.Number("warp_m", sensor.warp_m, {0, 0.5}, "Sigma of a smooth error that bends planes");
  options.Number("warp_per_m", sensor.warp_per_m, {0, 0.1}, "Its growth with depth");
  options.Number("warp_per_m2", sensor.warp_per_m2, {0, 0.1}, "Its growth with depth squared");
  options.Number("warp_px", sensor.warp_px, {0, 2000}, "Its correlation length");
  options.Number("warp_stretch", sensor.warp_stretch, kStretches, "Along rows, as above");
  options.Number("sink", sensor.sink, {0, 0.5},
                 "Share by which reflections put a surface too far, in patches, at 80 degrees");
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
  options.Number("hole_share", sensor.hole_share, {0, 0.9}, "Share of pixels lost at any angle");
  options.Number("hole_px", sensor.hole_px, {0, 500},
                 "Correlation length of all holes; 0 is correlation_px");
}

void RefuseContradictions(const Options& options, const DepthSensor& sensor) {
  if (sensor.max_range_m > 0 && sensor.min_range_m >= sensor.max_range_m) {
    options.Refuse(options.Given("min_range_m") ? "min_range_m" : "max_range_m",
                   fmt::format("min_range_m ({}) must be below max_range_m ({})",
                               sensor.min_range_m, sensor.max_range_m));
  }
  if (sensor.MainShare() < -1e-6) {
    for (const char* name :
         {"grain.share", "ripple.share", "row_bands.share", "column_bands.share"}) {
      if (options.Given(name)) {
        options.Refuse(name, fmt::format("the four layers' shares add up to {:.3g}. Lower one, so "
                                         "that they add up to 1 at most.",
                                         1 - sensor.MainShare()));
      }
    }
  }
  for (const auto& [name, on] : {std::pair("disparity_step_px", sensor.disparity_step_px > 0),
                                 std::pair("disparity_noise_px", sensor.disparity_noise_px > 0)}) {
    if (on && sensor.baseline_m == 0) {
      options.Refuse(name, "disparity needs a baseline. Set baseline_m above 0, or this key to 0");
    }
  }
}

void ConfigureMethod(Options& options, DepthSensor& sensor) {
  std::string method = "model";
  options.Choice("method", method, {"model", "stereo"},
                 "Noise from equations, or from rendering two infrared views and matching them");
  if (method == "model") {
    return;
  }
  if (sensor.baseline_m == 0 || sensor.focal_px < 50 || sensor.focal_px > 2000) {
    options.Refuse("method",
                   "that needs a baseline_m, and a focal_px from 50 to 2000. Set them, or set "
                   "rig.depth = \"realsense-d435\".");
  }
  if (const double least_m = sensor.focal_px * sensor.baseline_m / 256;
      sensor.min_range_m < least_m) {
    options.Refuse("min_range_m", fmt::format("the matcher searches 256 disparities, which reach "
                                              "{:.3f} m. Set it to that or more.",
                                              least_m + 5e-4));
  }
  sensor.stereo.emplace().Declare(options.Section("stereo"));
}

}  // namespace

NoiseCurves::NoiseCurves(const DepthSensor& sensor, double focal_px)
    : origin_m_(sensor.noise_origin_m),
      constant_(sensor.noise_m),
      linear_(sensor.noise_per_m),
      quadratic_(sensor.noise_per_m2),
      disparity_(sensor.baseline_m > 0 ? sensor.disparity_noise_px / (focal_px * sensor.baseline_m)
                                       : 0),
      slant_gain_(sensor.slant_gain),
      slanted_(sensor.slant_noise_m),
      warp_{static_cast<float>(sensor.warp_m), static_cast<float>(sensor.warp_per_m),
            static_cast<float>(sensor.warp_per_m2)} {}

double DepthSensor::Slant(double cosine) const {
  const double theta = std::min(std::acos(cosine), Radians(slant_clamp_deg));
  return theta / (kPi / 2 - theta);
}

DepthSensor DepthSensor::Optics() const {
  return {.focal_px = focal_px,
          .baseline_m = baseline_m,
          .slant_clamp_deg = slant_clamp_deg,
          .correlation_px = correlation_px,
          .lateral_px = lateral_px,
          .lateral_slant_px = lateral_slant_px,
          .blur_px = blur_px,
          .flying_from = flying_from,
          .flying_share = flying_share,
          .edge_loss = edge_loss,
          .hole_px = hole_px};
}

DepthSensor DepthSensor::AfterMatching() const {
  return {.focal_px = focal_px,
          .min_range_m = min_range_m,
          .max_range_m = max_range_m,
          .baseline_m = baseline_m,
          .disparity_step_px = disparity_step_px,
          .depth_step_m = depth_step_m,
          .pattern_persistence = pattern_persistence,
          .pattern = pattern,
          .warp_m = warp_m,
          .warp_per_m = warp_per_m,
          .warp_per_m2 = warp_per_m2,
          .warp_px = warp_px / std::numbers::sqrt2,
          .warp_stretch = 2 * warp_stretch,
          .shadows = false};
}

bool IsIdleInStereo(const std::string& key) {
  static const std::regex of_use(
      R"(.*\.(method|stereo\..*|focal_px|baseline_m|m.._range_m|.*_step_.*|pattern.*|warp_.*))");
  return key.starts_with("rig.depth_sensor.") && !std::regex_match(key, of_use);
}

DepthSensor ConfigureDepthSensor(Options rig, std::string_view default_preset) {
  DepthSensor sensor =
      rig.Entry("depth", default_preset, DepthPresets(), "Defaults for rig.depth_sensor").sensor;
  Options options = rig.Section("depth_sensor");
  DeclareDepthSensor(options, sensor);
  ConfigureMethod(options, sensor);
  std::filesystem::path file;
  options.Path("pattern", file, "The fixed errors of one unit, as `fit` measures them");
  if (!file.empty()) {
    sensor.pattern = std::make_shared<FixedPattern>(FixedPattern::Of(ReadDepthCounts(file)));
  }
  return sensor;
}

void DeclareDepthSensor(Options options, DepthSensor& sensor) {
  DeclareOptics(options, sensor);
  DeclareNoise(options, sensor);
  DeclarePatterns(options, sensor);
  DeclareDropouts(options, sensor);
  RefuseContradictions(options, sensor);
}

}  // namespace stepbench
