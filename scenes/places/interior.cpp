#include "core/units.h"
#include "scenes/palette.h"
#include "scenes/places/light.h"
#include "scenes/places/places.h"

namespace stepbench {
namespace {

using Eigen::Vector2d;
using Eigen::Vector3d;

struct RoomLight {
  std::string_view name;
  double lux;
  Rgb ceiling;  // It glows, and stands for many lamps.
  Rgb lamp;     // One more, which casts shadows.
  Rgb window;
  float outside = 0;  // If the far wall is glazed, how much brighter it is beyond.
};

const RoomLight& RoomLightOf(const Site& site) {
  static const std::array lights = {
      RoomLight{"indoor", 300, Rgb::Constant(0.85F), Rgb::Ones(), {0.85F, 0.95F, 1.1F}},
      RoomLight{"day", 1000, Rgb::Constant(0.3F), Rgb::Zero(), {1.7F, 1.9F, 2.2F}, 3},
      RoomLight{"sun", 2500, Rgb::Constant(0.25F), Rgb::Zero(), {1.7F, 1.9F, 2.2F}, 3},
      RoomLight{"dusk", 25, {0.12F, 0.13F, 0.18F}, {2.2F, 1.5F, 0.8F}, {0.5F, 0.65F, 1.3F}},
      RoomLight{"night", 0.5, {0.3F, 0.35F, 0.5F}, Rgb::Zero(), {1.2F, 1.5F, 2.6F}}};
  return *std::ranges::find(lights, site.light(), &RoomLight::name);
}

void AddCeiling(Site& site, double height_m) {
  const RoomLight& light = RoomLightOf(site);
  Random random = site.Stream("lamps");
  const Rgb tint = 1 + static_cast<float>(random.Uniform(-0.03, 0.14)) * Rgb(1, 0, -1.3F);
  const Eigen::AlignedBox2d& bounds = site.bounds();
  site.Add(Sheet(EvenLines(bounds.min().y() - 0.1, bounds.max().y() + 0.1, 1.2),
                 EvenLines(bounds.min().x() - 0.1, bounds.max().x() + 0.1, 1.2),
                 [&](double y, double x) { return Vector3d(x, y, height_m); }),
           {.colour = Rgb::Constant(0.25F), .emission = light.ceiling * tint}, kBackdrop);
  const Vector3d lamp{random.Uniform(bounds.min().x() + 0.5, 1.5),
                      random.Spread(site.place() == "room" ? 1.2 : 0.3), height_m - 0.4};

  Lighting& lighting = site.scene.lighting;
  lighting.lux = light.lux;
  if (light.outside == 0) {
    lighting = {.key_position = site.ToWorld(lamp).homogeneous().cast<float>(),
                .key = static_cast<float>(random.Uniform(0.5, 1.9)) * tint * light.lamp,
                .lux = light.lux,
                .infrared = 1,
                .uneven = lighting.uneven,
                .dark = lighting.dark};
    return;
  }
  lighting.uneven = true;
  for (Rgb* part : {&lighting.horizon, &lighting.zenith, &lighting.key, &lighting.skyscape.cloud}) {
    *part *= light.outside;
  }
  if (site.light() == "sun") {  // It shines in, and lays a patch on the way.
    const Vector3d outwards = site.ToWorld(Vector3d(1, 0, 0)) - site.ToWorld(Vector3d(0, 0, 0));
    const double elevation_rad = std::atan(random.Uniform(1.1, 2.1) / (bounds.max().x() + 0.5));
    lighting.skyscape.to_sun = TowardsSun(elevation_rad, std::atan2(outwards.y(), outwards.x()) +
                                                             random.Spread(0.6 / bounds.max().x()));
    lighting.key_position.head<3>() = lighting.skyscape.to_sun;
  }
}

// Strip lights, which a polished floor mirrors.
void AddCorridorLamps(Site& site, double height_m) {
  const Eigen::AlignedBox2d& bounds = site.bounds();
  Mesh lamps;
  for (const double x : EvenLines(bounds.min().x() + 1, bounds.max().x() - 1, 2.4)) {
    lamps.Append(Box({x - 0.1, -0.5, height_m - 0.05}, {x + 0.1, 0.5, height_m}));
  }
  site.Add(lamps.Moved({0, bounds.center().y(), 0}), {.emission = 3 * RoomLightOf(site).ceiling},
           kBackdrop);
}

// A door, a window or a picture, hung on the wall that runs from `from` to `to`.
void AddWallPanel(Site& site, const Vector2d& from, const Vector2d& to, double floor_m,
                  Random& random) {
  const Vector2d along = (to - from).normalized();
  const Vector2d out(along.y(), -along.x());
  const Vector2d start = from + along * random.Uniform(0, (to - from).norm() - 1.1);
  const auto panel = [&](double inset, double bottom, double top, const Material& material) {
    const Vector2d corner = start + (0.01 + inset / 10) * out;
    site.Add(WallFace(corner + inset * along, corner + (1 - inset) * along, floor_m + bottom,
                      floor_m + top, 1.5),
             material, kBackdrop);
  };
  const int kind = random.Below(3);
  const double bottom = kind == 0 ? -0.06 : 0.9;
  const double top = kind == 2 ? 1.7 : 2.05;
  const std::array<Material, 3> fillings = {
      RandomMaterial(Pattern::kWood, random),
      Material{.colour = Rgb::Zero(), .emission = RoomLightOf(site).window},
      Material{TextureOf(Pattern::kFoliage), RandomColour(random, 0.25, 0.6)}};
  panel(0, bottom, top, Painted(Rgb::Constant(random.Pick({0.08F, 0.7F}))));
  panel(0.06, bottom + 0.06, top - 0.06, fillings[kind]);
}

// Glazed doors in the far wall, and a garden beyond them.
void AddGlazedWall(Site& site, double floor_m, double ceiling_m, const Material& wall) {
  Random random = site.Stream("garden");
  const Vector2d high = site.bounds().max();
  const double low_m = site.bounds().min().y();
  const double half_m = site.place() == "room" ? 1.3 : 0.8;
  const double top_m = floor_m + 2.25;
  const auto face = [&](double from, double to, double bottom) {
    return WallFace({high.x(), from}, {high.x(), to}, bottom, ceiling_m + 0.02, 0.8);
  };
  site.Add(face(high.y(), half_m, floor_m + 0.08)
               .Append(face(-half_m, low_m, floor_m + 0.08))
               .Append(face(half_m, -half_m, std::min(top_m, ceiling_m))),
           wall, kBackdrop);
  Mesh frame;
  for (const double y : EvenLines(-half_m, half_m, 0.9)) {
    frame.Append(Box({high.x() - 0.03, y - 0.04, floor_m}, {high.x() + 0.03, y + 0.04, top_m}));
  }
  site.Add(frame, Plastic(random, {0.7, 0.06}), kBackdrop);

  const Vector2d hedge = high + Vector2d(7, 12);
  site.Add(LevelFace({Vector2d(high.x(), -hedge.y()), hedge}, floor_m - 0.1, 3)
               .Append(Box({hedge.x(), -hedge.y(), floor_m - 0.1},
                           {hedge.x() + 1, hedge.y(), floor_m + 1.3})),
           RandomMaterial(Pattern::kFoliage, random), kBackdrop);
  for (const double side : {-1, 1}) {
    AddTree(site, {hedge.x() + 2, side * random.Uniform(4.5, 7), floor_m}, 6, random);
  }
}

}  // namespace

void AddInterior(Site& site, const HazardExtent& extent) {
  Random random = site.Stream("room");
  const double ceiling_m =
      std::max(extent.headroom_m + random.Uniform(2.6, 3.1), extent.far_level_m + 1);
  const double sunk_m = std::min(extent.far_level_m, 0.0) - 0.1;
  const Material wall =
      RandomMaterial(random.Chance(0.15) ? Pattern::kBrick : Pattern::kPlaster, random);
  const Material skirting = Painted(Rgb::Constant(random.Pick({0.1F, 0.35F, 0.7F})));

  // Clockwise, so that the walls face inwards. The side walls are cut where the level changes.
  const Vector2d low = site.bounds().min();
  const Vector2d high = site.bounds().max();
  const std::array<Vector2d, 6> corners = {low,  Vector2d(low.x(), high.y()), Vector2d(0, high.y()),
                                           high, Vector2d(high.x(), low.y()), Vector2d(0, low.y())};
  for (std::size_t i = 0; i < corners.size(); ++i) {
    const Vector2d& from = corners[i];
    const Vector2d& to = corners[(i + 1) % corners.size()];
    const double floor_m = from.x() + to.x() > 0 ? extent.far_level_m : 0;
    site.Add(WallFace(from, to, sunk_m, floor_m + 0.08, 0.8), skirting, kBackdrop);
    if (from == high && RoomLightOf(site).outside > 0) {
      AddGlazedWall(site, floor_m, ceiling_m, wall);
      continue;
    }
    site.Add(WallFace(from, to, floor_m + 0.08, ceiling_m + 0.02, 0.8), wall, kBackdrop);
    // A long wall has one panel in each part of it.
    const double length_m = (to - from).norm();
    const int parts = site.place() == "corridor" ? std::max(1, cvFloor(length_m / 2)) : 1;
    for (int part = 0; part < parts; ++part) {
      if (random.Chance(0.75)) {
        AddWallPanel(site, from + (to - from) * part / parts,
                     to - (to - from) * (parts - 1 - part) / parts, floor_m, random);
      }
    }
  }
  AddCeiling(site, ceiling_m);
  if (site.place() == "corridor") {
    AddCorridorLamps(site, ceiling_m);
  }
}

}  // namespace stepbench
