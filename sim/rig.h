#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "core/camera.h"
#include "core/config/options.h"
#include "core/zone.h"
#include "sim/colour_camera.h"
#include "sim/course.h"
#include "sim/depth/depth_sensor.h"
#include "sim/motion.h"
#include "sim/odometry.h"
#include "sim/rig_camera.h"

namespace stepbench {

// A camera and what carries it.
struct Rig {
  Intrinsics camera;  // As the robot believes it.
  LensErrors lens_errors;
  std::string tolerances = "consumer";  // What `rig.tolerances` defaults to.
  MountOptions mount;
  MotionOptions motion;
  OdometryOptions odometry;
  ColourCamera colour;
  double lamp_lux = 20;
  std::string depth_preset = "ideal";  // What `rig.depth` defaults to.
  DepthSensor depth;

  // What [robot], [scene] and [score] default to with this rig.
  Robot body;
  double hazard_distance_m = 0;
  Zone zone;
  std::optional<double> floor_reach_m;  // If set, the region holds the floor this far ahead.

  // The camera and mount as set, before a trial sways them.
  [[nodiscard]] Calibration Nominal() const;
};

struct RigPreset {
  std::string_view name;
  std::string_view summary;
  Rig (*make)();
};

[[nodiscard]] std::span<const RigPreset> RigPresets();

// Reads [rig]: a preset, its tolerances, then whatever overrides them. `varied` is scene.variation.
[[nodiscard]] Rig ConfigureRig(Options options, bool varied = true);

}  // namespace stepbench
