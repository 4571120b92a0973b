#include "sim/rig.h"

namespace stepbench {
namespace {

// The IPM paper gives the tilt but not its sign, nor the focal length: see docs/simulation.md.
Rig RobotRig() {
  return {.camera = Intrinsics::Centred({320, 240}, 250),
          .mount = {.height_m = 0.063, .pitch_down_deg = -7.2},
          .motion = {.speed_mps = 0.35, .rate_hz = 5, .pitch_jitter_deg = 0.03},
          .hazard_distance_m = 1.2,
          .zone = {.range_m = {0.2, 0.6}, .region = {0.125, 0.667, 0.875, 1}}};
}

Rig HandheldRig() {
  constexpr double kSide = 32.0 / 720;
  constexpr double kEnd = 32.0 / 960;
  return {.camera = Intrinsics::Centred({720, 960}, 633.6),
          .mount = {.height_m = 1.37, .pitch_down_deg = 18.4, .sway_m = 0.05, .sway_deg = 2},
          .motion = {.path = "still", .speed_mps = 1.2, .rate_hz = 5},
          .hazard_distance_m = 3,
          .zone = {.range_m = {0, 5}, .region = {kSide, kEnd, 1 - kSide, 1 - kEnd}}};
}

Intrinsics ConfigureCamera(Options options, const Intrinsics& preset) {
  std::array size = {preset.width_px, preset.height_px};
  options.Integers("resolution_px", size, {64, 4096}, "Width and height of the images");
  double focal_px = preset.fx_px * size[0] / preset.width_px;
  options.Number("focal_px", focal_px, {20, 20000},
                 "Focal length; by default it keeps the preset's field of view");
  return Intrinsics::Centred({size[0], size[1]}, focal_px);
}

}  // namespace

std::span<const RigPreset> RigPresets() {
  static constexpr std::array kPresets = {
      RigPreset{"robot", "The IPM paper's vacuum: 320x240, 6.3 cm high, 0.35 m/s, 5 Hz", RobotRig},
      RigPreset{"handheld", "The patch paper's phone: 720x960, 1.37 m high, one frame a trial",
                HandheldRig},
  };
  return kPresets;
}

Rig ConfigureRig(Options options) {
  Rig rig = options.Entry("preset", "robot", RigPresets(), "Defaults for the other keys").make();
  rig.camera = ConfigureCamera(options, rig.camera);
  rig.mount.Declare(options);
  rig.motion.Declare(options);
  rig.odometry.Declare(options);
  std::string depth = "ideal";
  options.Choice("depth", depth, {"ideal"}, "Depth sensor");
  Options colour = options.Section("colour");
  colour.Flag("noise", rig.colour.noise, "Shot and read noise");
  colour.Number("full_well_e", rig.colour.full_well_e, {50, 1e6},
                "Electrons that make white; 6000 gives noise of about 1.5 grey levels");
  colour.Number("read_noise_e", rig.colour.read_noise_e, {0, 1000}, "Noise in the dark");
  return rig;
}

}  // namespace stepbench
