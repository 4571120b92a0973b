#pragma once

#include "bench/fit/sensor_fit.h"

// The parts of a sensor's model that a recording shows directly.
namespace stepbench {

// The steps in which depth and disparity come.
void FitSteps(const FloorFrames& frames, DepthSensor& sensor);

// Whether depth comes in steps of disparity, as it does from a sensor that triangulates.
[[nodiscard]] bool ShowsDisparitySteps(const FloorFrames& frames);

// Holes at grazing angles and at any angle, and a range that takes in the floor that was measured.
void FitHoles(const FloorFrames& frames, const Zone& zone, DepthSensor& sensor);

}  // namespace stepbench
