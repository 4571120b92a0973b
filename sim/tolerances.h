#pragma once

#include <span>
#include <string_view>

#include "sim/colour_camera.h"
#include "sim/motion.h"
#include "sim/odometry.h"
#include "sim/rig_camera.h"

namespace stepbench {

// A grade of hardware: defaults for all that a robot does not know about itself.
struct Tolerances {
  std::string_view name;
  LensErrors lens;
  double height_error = 0;  // As a share of the height.
  double mount_error_deg = 0;
  double gravity_error_deg = 0;
  double pitch_jitter_deg = 0;
  double roll_jitter_deg = 0;
  double speed_variation = 0;
  OdometryOptions odometry;
  ColourCamera colour;

  [[nodiscard]] bool Exact() const { return name == "exact"; }
};

[[nodiscard]] std::span<const Tolerances> ToleranceGrades();

}  // namespace stepbench
