#pragma once

#include "core/config/options.h"
#include "detectors/detector.h"

namespace stepbench {

// The method of "A Monocular Vision Sensor-Based Obstacle Detection Algorithm for Autonomous
// Robots", Sensors 16(3):311, 2016. Sections and equations in this folder are that paper's.
[[nodiscard]] DetectorFactory ConfigureIpmMrf(Options options);

}  // namespace stepbench
