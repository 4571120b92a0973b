#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "scenes/import/model.h"
#include "scenes/scene.h"

namespace stepbench {

// Where in a model the camera starts.
struct ModelStart {
  std::array<double, 3> position_m = {0, 0, 0};  // Its z only chooses among storeys.
  double heading_deg = 0;

  auto operator<=>(const ModelStart&) const = default;
};

// A model in world axes, whose origin is on its ground at the start.
struct ModelWorld {
  std::vector<Object> objects;  // Level triangles near the plane of `terrain` are ground.
  Terrain terrain;
  Eigen::Isometry3d model_from_world;
};

// Each is made once. Null if there is no ground at the start.
[[nodiscard]] std::shared_ptr<const ModelWorld> EnterModel(
    const std::shared_ptr<const Model>& model, const ModelStart& start);

// The nearest point of some convex areas at which the ground is absent, departs from its plane by
// more than `tolerance_m`, or has something standing on it. Points are a centimetre or so apart.
[[nodiscard]] std::optional<Eigen::Vector2d> FindUnevenGround(const ModelWorld& world,
                                                              const std::vector<Polyline>& areas,
                                                              double tolerance_m);

}  // namespace stepbench
