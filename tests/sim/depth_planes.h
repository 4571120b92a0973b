#pragma once

#include "sim/depth/measure_depth.h"
#include "tests/support.h"

namespace stepbench {

// A preset with overrides, each a key of [rig.depth_sensor].
inline DepthSensor SensorWith(std::string_view preset, std::vector<std::string> overrides = {}) {
  for (std::string& assignment : overrides) {
    assignment.insert(0, "rig.depth_sensor.");
  }
  const Options options = OptionsOf(overrides);
  const DepthSensor sensor = ConfigureDepthSensor(options.Section("rig"), preset);
  options.RefuseUnknownKeys();
  return sensor;
}

// Each `unit` is another sensor of the kind, so nothing persists from one to the next.
inline cv::Mat1f Sense(const Rendering& rendering, const Intrinsics& camera,
                       const DepthSensor& sensor, int unit = 0, const Material& material = {}) {
  const std::array objects = {Object{.material = material}};
  return MeasureDepth(rendering, objects, camera, sensor, Random(1).Fork(unit), 0);
}

}  // namespace stepbench
