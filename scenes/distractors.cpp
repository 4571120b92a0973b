#include "scenes/distractors.h"

#include <cmath>

#include "core/units.h"
#include "scenes/palette.h"
#include "scenes/props.h"
#include "scenes/ripples.h"
#include "scenes/rough/relief.h"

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
  const Material paint = Wetted(RandomRoadPaint(a.random), a.site.wetness());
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

// How far to one side a thing must stand. A long path bends further from the straight line.
double ClearOfWayM(const Approach& a) {
  const double wander_m = a.site.options().long_way ? -0.025 * a.site.camera().x() : 0;
  return 0.1 + 2 * a.unit_m + 0.4 * std::abs(a.y_m) + wander_m;
}

// A low wall beside the way.
void AddWallFoot(Approach& a) {
  const double middle_m = a.y_m + a.random.Sign() * ClearOfWayM(a);
  a.site.Add(Box({a.x_m - 3 * a.unit_m, middle_m - 0.1, -0.01}, {a.x_m, middle_m + 0.1, 0.9}),
             RandomMaterial(a.site.indoors() ? Pattern::kPlaster : Pattern::kBrick, a.random),
             kBackdrop);
}

// An overhead beam, placed so that its shadow falls across the way.
void AddShadow(Approach& a) { a.site.shadow_line_m = a.x_m; }

// Still water in a damp rim. On rough ground it fills the hollows, and the tops stand out of it.
void AddPuddle(Approach& a) {
  const Eigen::Vector2d radii =
      a.unit_m * Eigen::Vector2d{a.random.Uniform(1.2, 2), a.random.Uniform(1.8, 3.5)};
  const Ripples shore(a.random, 0.9, 3);
  const auto pool = [&](double size, double z_m) {
    return Sheet(EvenLines(0, size, 0.25), EvenLines(0, 2 * kPi, kPi / 40),
                 [&](double out, double angle) {
                   const Eigen::Vector2d rim(std::cos(angle), std::sin(angle));
                   const Eigen::Vector2d p =
                       out * (0.66 + 0.26 * shore(rim.x(), rim.y())) * radii.cwiseProduct(rim);
                   return Eigen::Vector3d(a.x_m - radii.x() + p.x(), a.y_m + p.y(), z_m);
                 });
  };
  Material water{.texture = a.floor.texture,
                 .colour = Wetted(a.floor, 1 - a.site.wetness()).colour,
                 .contrast = a.floor.contrast};
  if (a.floor.relief) {
    water.texture = TextureOf(Pattern::kConcrete);  // Silt.
    water.colour = Rgb(0.5F, 0.43F, 0.32F) * (0.05F + water.colour.mean());
  } else if (a.floor.gloss == 0) {
    a.ground.AddFilm(pool(1.08, 0), water);
  }
  water.gloss = 0.9F;
  water.roughness = 0.002F;
  a.ground.AddFilm(pool(1, 1e-4 + (a.floor.relief ? 0.3 * a.floor.relief->high_m() : 0)), water);
}

// A drift of fallen leaves, 6 to 11 cm long and curled up to 2 cm high.
void AddLeaves(Approach& a) {
  const Eigen::Vector2d spread = a.unit_m * Eigen::Vector2d(0.9, 2.5);
  const int each = std::clamp(cvRound(500 * spread.prod()), 5, 130);
  const double bed_m = a.floor.relief ? 0.6 * a.floor.relief->high_m() : 0.001;
  for (const Rgb& colour :
       {Rgb(0.5F, 0.3F, 0.04F), Rgb(0.36F, 0.12F, 0.03F), Rgb(0.16F, 0.085F, 0.035F)}) {
    Mesh leaves;
    for (int i = 0; i < each; ++i) {
      const double half_m = a.random.Uniform(0.03, 0.055);
      const Eigen::Vector2d curl{a.random.Uniform(0, 0.012), a.random.Uniform(0.002, 0.01)};
      const Mesh leaf = Sheet({-1, -0.55, 0.25, 1}, {-1, 0, 1}, [&](double along, double across) {
        const double out = across * (1.02 - Square(along));
        return Eigen::Vector3d(half_m * along, 0.65 * half_m * out,
                               curl.x() * Square(along) + curl.y() * Square(out));
      });
      const Eigen::Translation3d place{
          a.x_m - 0.03 - std::abs(1.6 * spread.x() * a.random.Normal()),
          a.y_m + spread.y() * a.random.Normal(), bed_m + a.random.Uniform(0, 0.003)};
      leaves.Append(leaf.Transformed(Eigen::Affine3d(
          place * Eigen::AngleAxisd(a.random.Spread(kPi), Eigen::Vector3d::UnitZ()))));
    }
    a.site.Add(std::move(leaves), {TextureOf(Pattern::kGranite), colour, 0.6F}, kGround);
  }
}

// A strip of another floor, right across the way.
void AddStrip(Approach& a, Pattern pattern, double width_m) {
  a.ground.LevelTo(std::max(a.x_m - width_m, a.ground.x_m()), a.floor);
  a.ground.LevelTo(a.x_m, Wetted(RandomMaterial(pattern, a.random), a.site.wetness()));
}

void AddGrate(Approach& a) { AddStrip(a, Pattern::kGrate, a.unit_m > 0.2 ? 0.3 : 0.2); }
void AddTactile(Approach& a) { AddStrip(a, Pattern::kTactile, a.unit_m > 0.2 ? 0.8 : 0.4); }

// Railings that face the camera on both sides of the way, as at a gate.
void AddFence(Approach& a) {
  const Prop railing = Railing(a.random, 3);
  for (const double side : {-1, 1}) {
    const Eigen::Translation3d place(a.x_m - 0.03, a.y_m + side * (ClearOfWayM(a) + 1.5), 0);
    railing.AddTo(a.site, Eigen::Affine3d(place), kBackdrop);
  }
}

struct Distractor {
  enum Where : std::uint8_t { kAnywhere, kIndoors, kOutdoors };
  std::string_view name;
  void (*add)(Approach&);
  bool repeats = true;      // A scene can hold any number of them.
  Where where = kAnywhere;  // In the field.
};

constexpr int kCleanDistractors = 7;  // The first so many.
constexpr std::array kDistractors = {Distractor{"paint", AddPaint, true, Distractor::kOutdoors},
                                     Distractor{"shadow", AddShadow, false},
                                     Distractor{"joint", AddJoint},
                                     Distractor{"rug", AddRug, true, Distractor::kIndoors},
                                     Distractor{"ramp", AddRamp, false},
                                     Distractor{"camber", AddCamber, false, Distractor::kOutdoors},
                                     Distractor{"wall-foot", AddWallFoot},
                                     Distractor{"puddle", AddPuddle},
                                     Distractor{"leaves", AddLeaves, true, Distractor::kOutdoors},
                                     Distractor{"grate", AddGrate, true, Distractor::kOutdoors},
                                     Distractor{"tactile", AddTactile, true, Distractor::kOutdoors},
                                     Distractor{"fence", AddFence, true, Distractor::kOutdoors}};

// The one that the options name, or else one by chance; or the end of the list.
const Distractor* ChooseDistractor(const Site& site, bool maybe_none, Random& random) {
  const SiteOptions& options = site.options();
  const bool any = options.distractor == "any" && options.variation;
  const int drawn = maybe_none || any ? random.Below((maybe_none ? 2 : 1) * kCleanDistractors) : 0;
  if (!any) {
    return std::ranges::find(kDistractors, options.distractor, &Distractor::name);
  }
  if (!options.Field()) {
    return drawn < kCleanDistractors ? kDistractors.begin() + drawn : kDistractors.end();
  }
  std::vector<const Distractor*> likely(maybe_none ? 4 : 0, kDistractors.end());
  for (const Distractor& kind : kDistractors) {
    if (kind.where != (site.indoors() ? Distractor::kOutdoors : Distractor::kIndoors)) {
      const bool seasonal = kind.name == "leaves" || (kind.name == "puddle" && !site.indoors());
      likely.insert(likely.end(), seasonal ? 3 : 1, &kind);
    }
  }
  return likely[random.Fork("field").Below(static_cast<int>(likely.size()))];
}

void NoteApproach(Site& site, const Material& floor, Value look_alike) {
  site.Note("floor", {floor.name});
  const double matt = floor.finish ? std::min(floor.matt * floor.finish->mean[2], 1.0F) : 0;
  site.Note("gloss", {std::round(20 * floor.gloss * (1 - matt)) / 20});
  site.Note("look_alike", std::move(look_alike));
  const Relief* relief = floor.relief.get();
  site.Note("relief_m",
            {relief ? std::round(1e4 * (relief->high_m() - relief->low_m())) / 1e4 : 0});
  site.scene.ground_rms_m = relief ? relief->rms_m() : 0;
}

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
  const Distractor* chosen = ChooseDistractor(site, /*maybe_none=*/true, random);

  const Eigen::Vector2d camera = site.camera();
  const double x_m = end_m + random.Uniform(0.1, 0.25) * camera.x();
  // Beside an edge that runs along the way there is no room for one.
  const bool laid =
      chosen != kDistractors.end() && std::abs(camera.y()) < 2.5 * -camera.x() && x_m > camera.x();
  NoteApproach(site, floor, {std::string(laid ? chosen->name : "none")});
  if (laid) {
    Approach approach{
        site, ground, floor, random, options.distance_m / 10, x_m, x_m / camera.x() * camera.y()};
    chosen->add(approach);
  }
  ground.LevelTo(end_m, floor);
  return ground;
}

GroundProfile LayDrive(Site& site, const Floors& floors, double spacing_m) {
  GroundProfile ground(site, {});
  Value::List met;
  const Eigen::Vector2d camera = site.camera();
  const int count = static_cast<int>(-camera.x() / spacing_m);
  for (int i = 1; i <= count; ++i) {
    Random random = site.Stream("distractor").Fork(i);
    const Material& floor = 2 * i > count + 1 ? floors.far : floors.near;
    const Distractor* chosen = ChooseDistractor(site, /*maybe_none=*/false, random);
    // What reshapes the terrain must come before any ground is laid.
    const double x_m = camera.x() + (i - random.Uniform(0.05, 0.3)) * spacing_m;
    if (chosen != kDistractors.end() && (chosen->repeats || i == 1)) {
      const double y_m = x_m / camera.x() * camera.y();
      Approach approach{site, ground, floor, random, spacing_m / 10, x_m, y_m};
      chosen->add(approach);
      if (const Value name{std::string(chosen->name)}; std::ranges::count(met, name) == 0) {
        met.push_back(name);
      }
    }
    ground.LevelTo(camera.x() + i * spacing_m, floor);
  }
  ground.LevelTo(0, floors.far);
  NoteApproach(site, floors.near, {met});
  site.Note("floor_beyond", {floors.far.name});
  return ground;
}

}  // namespace stepbench
