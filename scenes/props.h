#pragma once

#include <vector>

#include "core/random.h"
#include "scenes/material.h"
#include "scenes/mesh.h"

namespace stepbench {

// A thing that stands on z = 0 about the origin, facing -x.
struct Prop {
  struct Part {
    Mesh mesh;
    Material material;
  };
  std::vector<Part> parts;

  [[nodiscard]] Eigen::AlignedBox3d Bounds() const;
};

[[nodiscard]] Prop RandomFurniture(Random& random);
[[nodiscard]] Prop RandomStreetFurniture(Random& random);

}  // namespace stepbench
