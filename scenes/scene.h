#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "core/config/value.h"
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

// A piece of a `Relief`, which is seen in place of a level quadrilateral.
struct ReliefPatch {
  std::shared_ptr<const Mesh> mesh;  // Over the unit square, with z in metres from the mean level.
  Eigen::Affine3d world_from_mesh;
};

// The middle line of something that may be thinner than a pixel.
struct Thread {
  Polyline path;
  double radius_m = 0;
};

struct Object {
  std::shared_ptr<const Mesh> mesh;
  Material material;
  Label label = kBackdrop;
  bool is_hazard = false;
  // Set for a mesh that many trials share, so that a renderer can prepare it once. Its scale is the
  // same on all axes. Other meshes are given in the world.
  std::optional<Eigen::Affine3d> world_from_mesh;
  // If there are any, they are drawn and `mesh` only carries their light and texture. Patch k
  // stands for its triangles 2k and 2k + 1, which are those of a `Sheet` of one cell.
  std::vector<ReliefPatch> patches;
  Thread thread;
  bool past_hazard = false;  // Ground that a robot could reach only by crossing the hazard.
  bool foliage = false;      // Mostly edges and gaps, on which a renderer may skimp.
};

// What a camera sees of the sky besides its gradient. It is too slight to light the scene.
struct Skyscape {
  Eigen::Vector3f to_sun = Eigen::Vector3f::UnitZ();
  Rgb aureole = Rgb::Zero();  // At an angle a from the sun, it is this / (1 + (a / width)^2).
  float aureole_rad = 1;      // The width.
  std::shared_ptr<const Texture> clouds;  // Green is their thickness.
  float cover = 0;                        // 0 is a clear sky, and 1 all cloud.
  Rgb cloud = Rgb::Zero();

  // Clouds lie on a dome: a direction d sees (d.x, d.y) kScale / (d.z + kDome) of the texture,
  // and is covered by kEdge (thickness + cover - 1).
  static constexpr float kScale = 0.17F;
  static constexpr float kDome = 0.22F;
  static constexpr float kEdge = 2.5F;
};

// A sky and one light that casts sharp shadows. Glowing materials light the scene too. In these
// units, a white floor that gets a total of 1 is exposed as white.
struct Lighting {
  Rgb horizon = Rgb::Zero();
  Rgb zenith = Rgb::Zero();
  // Homogeneous: (direction, 0) for the sun, (position, 1) for a lamp.
  Eigen::Vector4f key_position = {0, 0, 1, 0};
  Rgb key = Rgb::Zero();  // The radiance of a white surface that faces it; for a lamp, at 1 m.
  Skyscape skyscape;

  double lux = 20'000;  // What a total of 1 is worth.
  double infrared = 2;  // How much more than of a white LED's lux an unfiltered imager makes of it.
  bool uneven = false;  // No one exposure suits the scene, so a camera must meter each frame.
  bool dark = false;    // A robot turns its lamp on.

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
  double ground_rms_m = 0;  // Of the relief under the wheels.
  Condition drawn;          // What chance or the options gave this trial: "floor" is "gravel".
  bool varied = true;       // False asks for an exact pose too.
};

}  // namespace stepbench
