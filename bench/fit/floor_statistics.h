#pragma once

#include "bench/fit/floor_roughness.h"
#include "sim/depth/depth_sensor.h"

namespace stepbench {

// Summed over frames, in pairs of neighbours.
struct FloorStatistics {
  Roughness errors;
  Roughness changes;           // From one frame to the next.
  std::vector<float> grazing;  // Errors as shares of the depth, where a floor would mirror.
  double sinking = 0;          // The sum of `SinkAt` there.

  // How far the deepest of those lie below the rest, and the highest above them.
  [[nodiscard]] std::array<double, 2> Tails() const;
};

// Of so many of the real frames or, if there is a sensor, of what it would make of their floors.
[[nodiscard]] FloorStatistics MeasureFloors(const FloorFrames& frames, const Zone& zone,
                                            Range nearness, const DepthSensor* sensor, int views);

// What the sensor would make of a frame's floor, were there nothing else.
[[nodiscard]] DepthImage SimulatedFloor(const FloorFrame& seen, const DepthSensor& sensor, int unit,
                                        int frame);

}  // namespace stepbench
