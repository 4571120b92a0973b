#pragma once

#include "bench/floors/recorded_floor.h"
#include "sim/depth/depth_sensor.h"

namespace stepbench {

struct FittedSensor {
  std::string preset;  // It supplies all that a floor cannot show.
  DepthSensor sensor;
  cv::Mat1w pattern;      // Empty if too little persists for it to matter. `sensor` lacks it.
  double real_rms_m = 0;  // Of the floor's height above its plane.
  double twin_rms_m = 0;
};

// The preset whose floor is most like this one, whatever its amount of noise.
[[nodiscard]] FittedSensor NearestSensor(const RecordedFloor& floor);

// Changes that preset, or the one that is named, until its floor has the real one's statistics.
// Each round simulates the same views, and corrects the model by what still differs.
[[nodiscard]] FittedSensor FitSensor(const FloorFrames& frames, const Zone& zone,
                                     std::string_view preset = "");

}  // namespace stepbench
