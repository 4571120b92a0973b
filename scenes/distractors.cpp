#include "scenes/distractors.h"

#include <cmath>

#include "scenes/palette.h"

namespace stepbench {
namespace {

// Sizes are in `unit_m`, a tenth of the distance to the hazard, so that they suit every rig.
struct Approach {
  Site& site;
  GroundProfile& ground;
  const Material& floor;
  Random random;
  double unit_m;
  double x_m;  // A line across the way, in site coordinates.
  double y_m;  // Where the camera's path crosses it.
};

void AddPaint(Approach& a) {
  const Material paint = RandomRoadPaint(a.random);
  const double width_m = std::min(0.12, 0.4 * a.unit_m);
  const double dash_m = a.random.Pick({2, 20}) * a.unit_m;
  for (const double start : {-1.5, -0.25, 1.0}) {
    const double y_m = a.y_m + start * dash_m;
    const Eigen::AlignedBox2d dash(Eigen::Vector2d(a.x_m - width_m, y_m),
                                   Eigen::Vector2d(a.x_m, y_m + dash_m));
    a.site.AddMarking(dash, paint);
  }
}

void AddRug(Approach& a) {
  const Eigen::Vector2d size =
      a.unit_m * Eigen::Vector2d{a.random.Uniform(2, 4), a.random.Uniform(2, 4)};
  a.site.AddMarking({Eigen::Vector2d(a.x_m - size.x(), a.y_m - size.y()),
                     Eigen::Vector2d(a.x_m, a.y_m + size.y())},
                    RandomMaterial(Pattern::kCarpet, a.random));
}

// An open joint, 12 mm wide and 5 mm deep.
void AddJoint(Approach& a) {
  const Material filler = Painted(Rgb::Constant(0.05F));
  a.ground.LevelTo(a.x_m - 0.012, a.floor);
  a.ground.LineTo(a.x_m - 0.006, -0.005, filler, kGround);
  a.ground.LineTo(a.x_m, 0, filler, kGround);
}

// 1 in 12, the steepest that building codes allow for wheelchairs.
void AddRamp(Approach& a) {
  Terrain& terrain = a.site.scene.terrain;
  const auto in_world = [&](double x_m) {
    return Eigen::Vector2d(a.site.ToWorld({x_m, 0, 0}).head<2>());
  };
  const double camera_m = a.site.camera().x();
  const double foot_m = std::max(a.x_m - 3 * a.unit_m, camera_m);
  terrain.ramp_foot = {(in_world(1) - in_world(0)).normalized(), in_world(foot_m)};
  terrain.ramp_length_m = a.x_m - foot_m;
  terrain.ramp_slope = a.random.Sign() / 12;
  a.ground.LevelTo(foot_m, a.floor);
  a.ground.LevelTo(a.x_m, a.floor);
}

void AddCamber(Approach& a) { a.site.scene.terrain.camber = a.random.Uniform(0.025, 0.05); }

// A low wall beside the way.
void AddWallFoot(Approach& a) {
  // A long path bends further from the straight line.
  const double wander_m = a.site.options().long_way ? -0.025 * a.site.camera().x() : 0;
  const double middle_m =
      a.y_m + a.random.Sign() * (0.1 + 2 * a.unit_m + 0.4 * std::abs(a.y_m) + wander_m);
  a.site.Add(Box({a.x_m - 3 * a.unit_m, middle_m - 0.1, -0.01}, {a.x_m, middle_m + 0.1, 0.9}),
             RandomMaterial(a.site.indoors() ? Pattern::kPlaster : Pattern::kBrick, a.random),
             kBackdrop);
}

// An overhead beam, placed so that its shadow falls across the way.
void AddShadow(Approach& a) { a.site.shadow_line_m = a.x_m; }

struct Distractor {
  std::string_view name;
  void (*add)(Approach&);
  bool repeats = true;  // A scene can hold any number of them.
};

constexpr std::array kDistractors = {
    Distractor{"paint", AddPaint},       Distractor{"shadow", AddShadow, false},
    Distractor{"joint", AddJoint},       Distractor{"rug", AddRug},
    Distractor{"ramp", AddRamp, false},  Distractor{"camber", AddCamber, false},
    Distractor{"wall-foot", AddWallFoot}};

}  // namespace

std::vector<std::string_view> DistractorNames() {
  std::vector<std::string_view> names = {"any", "none"};
  std::ranges::transform(kDistractors, std::back_inserter(names), &Distractor::name);
  return names;
}

GroundProfile LayApproach(Site& site, const Material& floor, double end_m,
                          const GroundShape& shape) {
  GroundProfile ground(site, shape);
  Random random = site.Stream("distractor");
  const SiteOptions& options = site.options();
  const int count = static_cast<int>(kDistractors.size());
  const int drawn = random.Below(2 * count);  // Half of all trials get none.
  const auto* chosen =
      options.distractor == "any"
          ? kDistractors.begin() + (options.variation ? std::min(drawn, count) : count)
          : std::ranges::find(kDistractors, options.distractor, &Distractor::name);

  const Eigen::Vector2d camera = site.camera();
  const double x_m = end_m + random.Uniform(0.1, 0.25) * camera.x();
  // Beside an edge that runs along the way there is no room for one.
  if (chosen != kDistractors.end() && std::abs(camera.y()) < 2.5 * -camera.x() &&
      x_m > camera.x()) {
    Approach approach{
        site, ground, floor, random, options.distance_m / 10, x_m, x_m / camera.x() * camera.y()};
    chosen->add(approach);
  }
  ground.LevelTo(end_m, floor);
  return ground;
}

GroundProfile LayDrive(Site& site, const Floors& floors, double spacing_m) {
  GroundProfile ground(site, {});
  const SiteOptions& options = site.options();
  const Eigen::Vector2d camera = site.camera();
  const int count = static_cast<int>(-camera.x() / spacing_m);
  for (int i = 1; i <= count; ++i) {
    Random random = site.Stream("distractor").Fork(i);
    const Material& floor = 2 * i > count + 1 ? floors.far : floors.near;
    const auto* chosen = std::ranges::find(kDistractors, options.distractor, &Distractor::name);
    if (options.distractor == "any" && options.variation) {
      chosen = kDistractors.begin() + random.Below(kDistractors.size());
    }
    // What reshapes the terrain must come before any ground is laid.
    const double x_m = camera.x() + (i - random.Uniform(0.05, 0.3)) * spacing_m;
    if (chosen != kDistractors.end() && (chosen->repeats || i == 1)) {
      const double y_m = x_m / camera.x() * camera.y();
      Approach approach{site, ground, floor, random, spacing_m / 10, x_m, y_m};
      chosen->add(approach);
    }
    ground.LevelTo(camera.x() + i * spacing_m, floor);
  }
  ground.LevelTo(0, floors.far);
  return ground;
}

}  // namespace stepbench
