#include "sim/tolerances.h"

#include <array>

namespace stepbench {

// docs/tolerances.md says what each grade was checked against.
std::span<const Tolerances> ToleranceGrades() {
  static constexpr std::array kGrades = {
      Tolerances{.name = "exact"},
      Tolerances{.name = "consumer",
                 .lens = {.focal = 0.003, .centre = 0.001, .distortion = 0.002},
                 .height_error = 0.005,
                 .mount_error_deg = 0.1,
                 .gravity_error_deg = 0.3,
                 .pitch_jitter_deg = 0.03,
                 .roll_jitter_deg = 0.03,
                 .speed_variation = 0.12,
                 .odometry = {.scale_error = 0.01,
                              .slip = 0.015,
                              .side_slip_m = 0.0002,
                              .gyro_bias_deg_per_s = 0.05,
                              .yaw_noise_deg = 0.05,
                              .lag_s = 0.01,
                              .clock_jitter_s = 0.001},
                 .colour = {.flicker_stops = 0.006,
                            .jump_stops = 0.05,
                            .jump_chance = 0.05,
                            .vignetting = 0.15,
                            .shutter_s = 0.008,
                            .readout_s = 0.015}},
      Tolerances{.name = "hobby",
                 .lens = {.focal = 0.01, .centre = 0.005, .distortion = 0.01},
                 .height_error = 0.02,
                 .mount_error_deg = 0.5,
                 .gravity_error_deg = 1,
                 .pitch_jitter_deg = 0.23,
                 .roll_jitter_deg = 0.45,
                 .speed_variation = 0.3,
                 .odometry = {.scale_error = 0.02,
                              .slip = 0.06,
                              .side_slip_m = 0.0015,
                              .gyro_bias_deg_per_s = 0.2,
                              .yaw_noise_deg = 0.65,
                              .lag_s = 0.02,
                              .clock_jitter_s = 0.005},
                 .colour = {.flicker_stops = 0.075,
                            .jump_stops = 0.4,
                            .jump_chance = 0.2,
                            .vignetting = 0.6,
                            .shutter_s = 0.02,
                            .readout_s = 0.025}},
  };
  return kGrades;
}

}  // namespace stepbench
