#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "scenes/material.h"
#include "scenes/mesh.h"
#include "scenes/shapes.h"
#include "scenes/terrain.h"

namespace stepbench {

// The values in a label image.
enum Label : std::uint8_t {
  kNothing = 0,
  kGround = 1,
  kRiser = 2,
  kObstacle = 3,
  kBackdrop = 4,
  kStepTop = 5,
};

struct Object {
  std::shared_ptr<const Mesh> mesh;
  Material material;
  Label label = kBackdrop;
  bool is_hazard = false;
  // Set for a mesh that many trials share, so that a renderer can prepare it once. Its scale is the
  // same on all axes. Other meshes are given in the world.
  std::optional<Eigen::Affine3d> world_from_mesh;
};

// A sky and one light that casts sharp shadows. Glowing materials light the scene too. In these
// units, a white floor that gets a total of 1 is exposed as white.
struct Lighting {
  Rgb horizon = Rgb::Zero();
  Rgb zenith = Rgb::Zero();
  // Homogeneous: (direction, 0) for the sun, (position, 1) for a lamp.
  Eigen::Vector4f key_position = {0, 0, 1, 0};
  Rgb key = Rgb::Zero();  // The radiance of a white surface that faces it; for a lamp, at 1 m.

  [[nodiscard]] Rgb Sky(float direction_z) const {
    return horizon + std::max(direction_z, 0.0F) * (zenith - horizon);
  }
};

// What a trial is about. A control keeps the footprint, so that it is scored on the same frames.
struct Hazard {
  double distance_m = 0;  // Along x from the first camera.
  Polyline footprint;     // Where it meets the ground on which the camera travels.
  Polyline lip;           // A step's upper edge.
  Polyline outline;       // Of an object, on the floor. Its footprint is just a mark at its front.
  std::optional<double> height_m;  // Negative for a drop. None in a control.
};

// Plain data that knows no renderer. World axes: x forward, y left, z up, with the origin on the
// ground under the first camera.
struct Scene {
  std::vector<Object> objects;
  Lighting lighting;
  Terrain terrain;  // The ground on the camera's side of the hazard.
  Hazard hazard;
  std::vector<Polyline> other_lips;
  bool varied = true;  // False asks for an exact pose too.
};

}  // namespace stepbench
