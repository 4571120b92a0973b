#pragma once

#include "bench/floors/floor_view.h"
#include "core/random.h"
#include "sim/depth/depth_sensor.h"
#include "sim/renderer.h"

namespace stepbench {

struct Injected {
  DepthImage depth;
  cv::Mat1b usable;  // The clear floor, and what the step now hides of other things.
};

// Puts a step into a real image of a floor. `stepped` is a clean rendering of that floor with the
// step. Each pixel keeps its own error in inverse depth, holes stay holes, and things on the floor
// stay where they are. Of `sensor`, only what it does to an edge is used.
[[nodiscard]] Injected InjectStep(const DepthImage& depth, const FloorView& floor,
                                  const Rendering& stepped, const DepthSensor& sensor,
                                  const Random& random, int frame);

}  // namespace stepbench
