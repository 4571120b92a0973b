#pragma once

#include <vector>

#include "scenes/site.h"

namespace stepbench {

// What the ground is made of.
struct Floors {
  Material near;
  Material far;
  Material riser;
  Material stripe;      // Paint along the far side of the edge.
  double stripe_m = 0;  // Its width, or 0.
};

// In more than half of any run of trials, material or paint changes at the edge. Controls keep the
// change, so colour never gives a step away.
[[nodiscard]] Floors ChooseFloors(const Site& site);

// Lays the ground as a cross-section swept along the edge, from the near bound to the far one.
class GroundProfile {
 public:
  // `cell_m` is the spacing of vertices near the origin, which sets the detail of soft shadows.
  explicit GroundProfile(Site& site, double cell_m = 0.25);

  // Carries the ground on to a point of the cross-section.
  void LineTo(double x_m, double z_m, const Material& material, Label label,
              bool is_hazard = false);

  // Carries it on at its present level.
  void LevelTo(double x_m, const Material& material);

  // The line, in the world, that the present point sweeps.
  [[nodiscard]] Polyline Edge() const;

  [[nodiscard]] double x_m() const { return x_m_; }
  [[nodiscard]] double z_m() const { return z_m_; }

 private:
  [[nodiscard]] double Coarsest(double position_m) const;

  Site& site_;
  double cell_m_;
  std::vector<double> ys_;
  double x_m_;
  double z_m_ = 0;
  bool turn_texture_;
};

}  // namespace stepbench
