#include "sim/rig.h"

#include "core/units.h"
#include "sim/tolerances.h"

namespace stepbench {
namespace {

// The IPM paper gives the tilt but not its sign, nor the focal length: see docs/simulation.md.
Rig RobotRig() {
  return {.camera = Intrinsics::Centred({320, 240}, 250),
          .mount = {.height_m = 0.063, .pitch_down_deg = -7.2},
          .motion = {.speed_mps = 0.35, .rate_hz = 5},
          .body = {.width_m = 0.35, .height_m = 0.1, .latency_s = 0.1, .braking_mps2 = 1},
          .hazard_distance_m = 1.2,
          .zone = {.range_m = {0.2, 0.6}, .region = {0.125, 0.667, 0.875, 1}}};
}

Rig HandheldRig() {
  constexpr double kSide = 32.0 / 720;
  constexpr double kEnd = 32.0 / 960;
  return {.camera = Intrinsics::Centred({720, 960}, 633.6),
          .mount = {.height_m = 1.37,
                    .pitch_down_deg = 18.4,
                    .sway_m = 0.05,
                    .sway_deg = 2,
                    .gravity_error_deg = 0.5},
          .motion = {.path = "still", .speed_mps = 1.2, .rate_hz = 5},
          .lamp_lux = 60,
          .depth_preset = "iphone-lidar",
          .body = {.width_m = 0.6, .height_m = 1.9, .latency_s = 0.7, .braking_mps2 = 1.5},
          .hazard_distance_m = 3,
          .zone = {.range_m = {0, 5}, .region = {kSide, kEnd, 1 - kSide, 1 - kEnd}}};
}

// A D435's depth stream, with colour registered to it.
Rig SidewalkRig() {
  return {
      .camera = Intrinsics::Centred({848, 480}, 424),
      .mount = {.height_m = 0.45, .pitch_down_deg = 10, .gravity_error_deg = 0.5},
      .motion = {.speed_mps = 1.5, .rate_hz = 5, .pitch_jitter_deg = 0.1, .roll_jitter_deg = 0.1},
      .lamp_lux = 200,
      .depth_preset = "realsense-d435",
      .body = {.width_m = 0.55,
               .overhang_m = 0.05,
               .height_m = 0.7,
               .latency_s = 0.2,
               .braking_mps2 = 2},
      .hazard_distance_m = 3.6,
      .zone = {.range_m = {1, 3}, .region = {0.25, 0.35, 0.75, 1}}};
}

// A real two-wheeled robot with a Raspberry Pi's camera, as fitted to its frames.
Rig HobbyRig() {
  return {.camera = Intrinsics::Centred({320, 240}, 331),
          .tolerances = "hobby",
          .mount = {.height_m = 0.129, .pitch_down_deg = 32, .forward_m = 0.057},
          .motion = {.path = "stop-and-turn", .speed_mps = 0.15, .rate_hz = 5},
          .body = {.width_m = 0.15,
                   .overhang_m = 0.02,
                   .height_m = 0.2,
                   .latency_s = 0.2,
                   .braking_mps2 = 0.8},
          .hazard_distance_m = 0.7,
          .zone = {.range_m = {0.15, 0.5}}};
}

// A preset that shakes more than its grade keeps its own figures.
Rig WithTolerances(Rig rig, const Tolerances& grade) {
  const auto raise = [&](double& own, double least) {
    own = grade.Exact() ? 0 : std::max(own, least);
  };
  raise(rig.mount.gravity_error_deg, grade.gravity_error_deg);
  raise(rig.motion.pitch_jitter_deg, grade.pitch_jitter_deg);
  raise(rig.motion.roll_jitter_deg, grade.roll_jitter_deg);
  rig.lens_errors = grade.lens;
  rig.mount.error_deg = grade.mount_error_deg;
  rig.motion.speed_variation = grade.speed_variation;
  rig.colour = grade.colour;
  return rig;
}

OdometryOptions ConfigureOdometry(Options options, const Tolerances& grade) {
  std::string name(grade.Exact() ? "ideal" : grade.name);
  options.Choice("odometry", name, {"ideal", "consumer", "hobby"},
                 "The grade of odometry alone: defaults for the errors below");
  OdometryOptions odometry =
      name == "ideal" ? OdometryOptions()
                      : std::ranges::find(ToleranceGrades(), name, &Tolerances::name)->odometry;
  odometry.Declare(options);
  return odometry;
}

// For sweeps of the mount's height: the same stretch of floor stays in view and is scored.
void AimAtFloor(Options options, Rig& rig) {
  double nearest_m = 0;
  options.Number("nearest_floor_m", nearest_m, {0, 20},
                 "If set, tilts the camera so that its bottom row sees the floor this far ahead, "
                 "and scores rows up to ten times as far");
  if (nearest_m == 0) {
    return;
  }
  if (options.Given("pitch_down_deg")) {
    options.Refuse("nearest_floor_m", "that sets the pitch too. Remove it or rig.pitch_down_deg.");
  }
  const Intrinsics& camera = rig.camera;
  const double pitch_rad = std::atan(rig.mount.height_m / nearest_m) -
                           std::atan((camera.height_px - 0.5 - camera.cy_px) / camera.fy_px);
  rig.mount.pitch_down_deg = Degrees(pitch_rad);
  rig.floor_reach_m = 10 * nearest_m;
}

}  // namespace

Calibration Rig::Nominal() const {
  return {camera, BaseFromCamera(mount.height_m, Radians(mount.pitch_down_deg),
                                 Radians(mount.roll_deg), Radians(mount.yaw_deg))};
}

std::span<const RigPreset> RigPresets() {
  static constexpr std::array kPresets = {
      RigPreset{"robot",
                "The IPM paper's vacuum: 320x240, 6.3 cm high, 0.35 m/s, 5 Hz, ideal depth",
                RobotRig},
      RigPreset{"handheld",
                "The patch paper's phone: 720x960, 137 cm high, one frame, iphone-lidar depth",
                HandheldRig},
      RigPreset{"sidewalk",
                "A delivery robot: 848x480, 45 cm high, 1.5 m/s, 5 Hz, realsense-d435 depth",
                SidewalkRig},
      RigPreset{"hobby", "A two-wheeled kit: 320x240, 12.9 cm high, 0.15 m/s, 5 Hz, ideal depth",
                HobbyRig},
  };
  return kPresets;
}

Rig ConfigureRig(Options options, bool varied) {
  Rig rig = options.Entry("preset", "robot", RigPresets(), "Defaults for the other keys").make();
  const Tolerances& grade =
      options.Entry("tolerances", varied ? rig.tolerances : "exact", ToleranceGrades(),
                    "Defaults for every error of calibration, mount, motion, timing and exposure");
  rig = WithTolerances(rig, grade);
  rig.floor_reach_m = rig.zone.FloorReachM(rig.Nominal());
  rig.camera = ConfigureCamera(options, rig.camera);
  rig.lens_errors.Declare(options);
  rig.mount.Declare(options, grade.height_error);
  AimAtFloor(options, rig);
  rig.motion.Declare(options);
  rig.odometry = ConfigureOdometry(options, grade);
  rig.depth = ConfigureDepthSensor(options, rig.depth_preset);
  rig.colour.Declare(options.Section("colour"));
  options.Number("lamp_lux", rig.lamp_lux, {0, 1e5},
                 "At 1 m, of the lamp that it carries at night");
  return rig;
}

}  // namespace stepbench
