#pragma once

#include "bench/floors/recorded_floor.h"
#include "sim/depth/depth_sensor.h"

namespace stepbench {

// With what a fit, and every condition of a suite, would otherwise work out again.
struct StudiedFloor : RecordedFloor {
  explicit StudiedFloor(const FloorSource& source);

  DepthSensor nearest;
  int frames_alike = 0;
};

// Shares the one that is already open, if there is one.
[[nodiscard]] std::shared_ptr<const StudiedFloor> OpenFloor(const FloorSource& source);

}  // namespace stepbench
