#pragma once

#include <vector>

#include "core/random.h"
#include "scenes/site.h"

namespace stepbench {

// A thing that stands on z = 0 about the origin, facing -x.
struct Prop {
  struct Part {
    Mesh mesh;
    Material material;
    Thread thread;
  };
  std::vector<Part> parts;

  [[nodiscard]] Eigen::AlignedBox3d Bounds() const;
  void AddTo(Site& site, const Eigen::Affine3d& site_from_prop, Label label,
             bool is_hazard = false) const;
};

[[nodiscard]] Prop RandomFurniture(Random& random);
[[nodiscard]] Prop RandomStreetFurniture(Random& random);
[[nodiscard]] Prop RandomParkFurniture(Random& random);

// These run along y. A car is 4.2 m long.
[[nodiscard]] Prop Railing(Random& random, double length_m);
[[nodiscard]] Prop Car(Random& random, const Rgb& paint);

}  // namespace stepbench
