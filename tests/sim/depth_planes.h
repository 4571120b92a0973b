#pragma once

#include "sim/depth/measure_depth.h"
#include "tests/support.h"

namespace stepbench {

// The points p with plane . p = 1, all of one object.
inline Rendering RenderPlane(const Intrinsics& camera, const Eigen::Vector3d& plane) {
  const auto rays = RaysOf(camera);
  Rendering rendering{.depth_m = cv::Mat1f(camera.Size()), .objects = cv::Mat1w(camera.Size(), 1)};
  for (int row = 0; row < camera.height_px; ++row) {
    for (int col = 0; col < camera.width_px; ++col) {
      const double inverse = plane.dot((*rays)(row, col).cast<double>());
      rendering.depth_m(row, col) = inverse > 0.01 ? 1 / inverse : 0;
    }
  }
  return rendering;
}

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

inline cv::Mat1f Sense(const Rendering& rendering, const Intrinsics& camera,
                       const DepthSensor& sensor, int frame = 0, const Material& material = {}) {
  const std::array objects = {Object{.material = material}};
  return MeasureDepth(rendering, objects, camera, sensor, Random(1).Fork(frame));
}

}  // namespace stepbench
