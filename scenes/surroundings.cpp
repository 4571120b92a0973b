#include "scenes/surroundings.h"

#include <cmath>

#include "core/units.h"
#include "scenes/palette.h"
#include "scenes/props.h"

namespace stepbench {
namespace {

using Eigen::Vector2d;
using Eigen::Vector3d;

void AddDaylight(Site& site) {
  Random random = site.Stream("daylight");
  const double elevation = Radians(random.Uniform(28, 70));
  const double azimuth = random.Spread(kPi);
  const float cloud = random.Chance(0.35) ? 0.9F : static_cast<float>(random.Uniform(0, 0.4));
  const auto clouded = [&](const Rgb& clear, const Rgb& overcast) {
    return Rgb(clear + cloud * (overcast - clear));
  };
  site.scene.lighting = {.horizon = clouded({0.7F, 0.76F, 0.85F}, {0.95F, 0.95F, 0.97F}),
                         .zenith = clouded({0.28F, 0.42F, 0.75F}, {1.1F, 1.12F, 1.18F}),
                         .key_position = Eigen::Vector4d(std::cos(elevation) * std::cos(azimuth),
                                                         std::cos(elevation) * std::sin(azimuth),
                                                         std::sin(elevation), 0)
                                             .cast<float>(),
                         .key = clouded({1.15F, 1.0F, 0.75F}, Rgb::Zero())};
}

// A glowing ceiling stands for many lamps. One more, hanging from it, casts shadows.
void AddCeiling(Site& site, double height_m) {
  Random random = site.Stream("lamps");
  const Rgb tint = 1 + static_cast<float>(random.Uniform(-0.03, 0.14)) * Rgb(1, 0, -1.3F);
  const Eigen::AlignedBox2d& bounds = site.bounds();
  site.Add(Sheet(EvenLines(bounds.min().y() - 0.1, bounds.max().y() + 0.1, 1.2),
                 EvenLines(bounds.min().x() - 0.1, bounds.max().x() + 0.1, 1.2),
                 [&](double y, double x) { return Vector3d(x, y, height_m); }),
           {.colour = Rgb::Constant(0.25F), .emission = 0.85F * tint}, kBackdrop);
  const Vector3d lamp{random.Uniform(bounds.min().x() + 0.5, 1.5), random.Spread(1.2),
                      height_m - 0.4};
  site.scene.lighting = {.key_position = site.ToWorld(lamp).homogeneous().cast<float>(),
                         .key = static_cast<float>(random.Uniform(0.5, 1.9)) * tint};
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
      Material{.colour = Rgb::Zero(), .emission = {0.85F, 0.95F, 1.1F}},
      Material{TextureOf(Pattern::kFoliage), RandomColour(random, 0.25, 0.6)}};
  panel(0, bottom, top, Painted(Rgb::Constant(random.Pick({0.08F, 0.7F}))));
  panel(0.06, bottom + 0.06, top - 0.06, fillings[kind]);
}

void AddRoom(Site& site, const HazardExtent& extent) {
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
    site.Add(WallFace(from, to, floor_m + 0.08, ceiling_m + 0.02, 0.8), wall, kBackdrop);
    if (random.Chance(0.75)) {
      AddWallPanel(site, from, to, floor_m, random);
    }
  }
  AddCeiling(site, ceiling_m);
}

// A row of house fronts, garden walls and hedges along the far bound.
void AddStreet(Site& site, const HazardExtent& extent) {
  Random random = site.Stream("street");
  const Eigen::AlignedBox2d& bounds = site.bounds();
  const double x = bounds.max().x();
  for (double y = bounds.min().y(); y < bounds.max().y();) {
    const double width = random.Uniform(5, 11);
    const auto block = [&](double front, double back, double height, Pattern pattern) {
      site.Add(Box({front, y, -0.3}, {back, y + width, height}).Moved({0, 0, extent.far_level_m}),
               RandomMaterial(pattern, random), kBackdrop);
    };
    const double storeys = 1 + random.Below(3);
    if (random.Chance(0.55)) {
      block(x - random.Uniform(0.05, 0.6), x + 6, 2.8 * storeys + 0.3, Pattern::kFacade);
    } else {
      const Pattern fence = random.Pick({Pattern::kBrick, Pattern::kFoliage, Pattern::kConcrete});
      block(x - 0.3, x + 0.3, random.Uniform(1.2, 2.2), fence);
      block(x + 6, x + 12, 2.8 * storeys + 0.3, Pattern::kFacade);
    }
    y += width;
  }
}

// A beam from bound to bound, between the key light and a line on the ground.
void AddShadowCaster(Site& site, double x_m) {
  const Eigen::Vector4d key = site.scene.lighting.key_position.cast<double>();
  const Vector3d ground = site.ToWorld({x_m, 0, 0});
  const Vector3d to_key = key.head<3>() - key.w() * ground;
  const Vector3d across = site.ToWorld({x_m + 1, 0, 0}) - ground;
  constexpr double kHeightM = 1.8;
  const double beam_m = x_m + kHeightM * to_key.head<2>().dot(across.head<2>()) / to_key.z();
  const double half_m = site.indoors() ? 0.012 : 0.05;
  site.Add(Box({beam_m - half_m, site.bounds().min().y(), kHeightM},
               {beam_m + half_m, site.bounds().max().y(), kHeightM + half_m}),
           Painted(Rgb::Constant(0.2F)), kBackdrop);
}

// Props keep clear of the hazard, of each other and of the camera's way.
void ScatterProps(Site& site, const HazardExtent& extent) {
  const double behind_m = site.options().long_way ? std::max(6.0, -site.camera().x()) : 6;
  const Eigen::AlignedBox2d area =
      site.bounds().intersection({Vector2d(-behind_m, -6), Vector2d::Constant(7)});
  std::vector<std::pair<Vector2d, double>> taken;
  for (int attempt = 0; attempt < 3 * behind_m; ++attempt) {
    Random random = site.Stream("props").Fork(attempt);
    const Prop prop = site.indoors() ? RandomFurniture(random) : RandomStreetFurniture(random);
    const double radius = std::min(prop.Bounds().sizes().head<2>().norm() / 2, 1.2);
    const Vector2d at{random.Uniform(area.min().x() + radius, area.max().x() - radius),
                      random.Uniform(area.min().y() + radius, area.max().y() - radius)};
    const bool beyond = at.x() > 0;
    const double to_hazard = (beyond ? at.x() - extent.depth_m : -at.x()) - radius;
    const bool in_the_way = std::abs(site.ToWorld({at.x(), at.y(), 0}).y()) < 0.7 + radius &&
                            (!beyond || to_hazard < 1);
    const bool crowded = std::ranges::any_of(taken, [&](const auto& other) {
      return (other.first - at).norm() < other.second + radius;
    });
    if (to_hazard < 0.25 || in_the_way || crowded) {
      continue;
    }
    taken.emplace_back(at, radius);
    const Eigen::Affine3d site_from_prop(
        Eigen::Translation3d(at.x(), at.y(), beyond ? extent.far_level_m : 0) *
        Eigen::AngleAxisd(random.Pick({0.0, 0.0, kPi / 2, -kPi / 2, 0.4}), Vector3d::UnitZ()));
    for (const Prop::Part& part : prop.parts) {
      site.Add(part.mesh.Transformed(site_from_prop), part.material, kObstacle);
    }
  }
}

}  // namespace

void AddSurroundings(Site& site, const HazardExtent& extent) {
  AddDaylight(site);
  if (site.options().Furnished()) {
    (site.indoors() ? AddRoom : AddStreet)(site, extent);
    ScatterProps(site, extent);
  }
  if (site.shadow_line_m) {
    AddShadowCaster(site, *site.shadow_line_m);
  }
}

}  // namespace stepbench
