#pragma once

#include <vector>

#include "scenes/site.h"
#include "scenes/textures.h"

namespace stepbench {

[[nodiscard]] std::vector<std::string_view> FloorNames();

[[nodiscard]] bool IsOutdoorFloor(std::string_view name);

// A floor of this pattern unless the options name or draw another, with their contrast and gloss,
// and as wet as the site is.
[[nodiscard]] Material FloorMaterial(const Site& site, Pattern pattern, Random& random);

// Water darkens what soaks it up, and coats it.
[[nodiscard]] Material Wetted(Material floor, double wetness);

// What the ground is made of.
struct Floors {
  Material near;
  Material far;
  Material riser;
  Material stripe;      // Paint along the far side of the edge.
  double stripe_m = 0;  // Its width, or 0.

  // For a raised shape, which is painted all over and not in a stripe.
  [[nodiscard]] const Material& Top() const { return stripe_m > 0 ? stripe : far; }
};

// In more than half of any run of trials, material or paint changes at the edge. Controls keep the
// change, so colour never gives a step away.
[[nodiscard]] Floors ChooseFloors(const Site& site);

inline constexpr double kDeepestBendM = 1.5;

struct GroundShape {
  double cell_m = 0.25;      // The spacing of vertices near the origin: the detail of soft shadows.
  double bend_radius_m = 0;  // The edge curves away from the camera, and then straightens.
};

// Lays the ground as a cross-section swept along the edge, from the near bound to the far one.
class GroundProfile {
 public:
  GroundProfile(Site& site, const GroundShape& shape);

  // Carries the ground on to a point of the cross-section.
  void LineTo(double x_m, double z_m, const Material& material, Label label,
              bool is_hazard = false);

  // Carries it on at its present level.
  void LevelTo(double x_m, const Material& material);

  // Adds a riser, given as moves (across, up), and records its lip and footprint in the scene.
  // Moves of zero, as in a control, leave only the footprint.
  void Step(const std::vector<Eigen::Vector2d>& moves, const Material& material, bool is_hazard);

  // Lays a film whose texture lies as the ground's does.
  void AddFilm(Mesh mesh, const Material& material);

  // The line, in the world, that the present point sweeps.
  [[nodiscard]] Polyline Edge() const;

  [[nodiscard]] double x_m() const { return x_m_; }
  [[nodiscard]] double z_m() const { return z_m_; }

 private:
  [[nodiscard]] double Coarsest(double position_m) const;

  [[nodiscard]] Eigen::Vector3d Bent(double x_m, double y_m, double z_m) const;

  Site& site_;
  GroundShape shape_;
  std::vector<double> ys_;
  double x_m_;
  double z_m_ = 0;
  bool turn_texture_;
};

}  // namespace stepbench
