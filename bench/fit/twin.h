#pragma once

#include "bench/fit/fitted_rig.h"

namespace stepbench {

// What makes a rig's trials like those that are played on the recording: as bare a floor, as far
// ahead, and for `frames` frames.
[[nodiscard]] Settings TwinScene(const Findings& findings, int frames);

// Real frames above simulated ones: for depth, how far the floor strays from its plane.
[[nodiscard]] cv::Mat3b RealBesideTwin(const Findings& findings, const Settings& rig);

}  // namespace stepbench
