#include "scenes/surroundings.h"

#include <cmath>

#include "core/units.h"
#include "scenes/palette.h"
#include "scenes/places/light.h"
#include "scenes/places/places.h"
#include "scenes/props.h"

namespace stepbench {
namespace {

using Eigen::Vector2d;
using Eigen::Vector3d;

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
  const auto random_prop = site.indoors()           ? RandomFurniture
                           : site.place() == "park" ? RandomParkFurniture
                                                    : RandomStreetFurniture;
  std::vector<std::pair<Vector2d, double>> taken;
  for (int attempt = 0; attempt < 3 * behind_m; ++attempt) {
    Random random = site.Stream("props").Fork(attempt);
    const Prop prop = random_prop(random);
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
    prop.AddTo(site, site_from_prop, kObstacle);
  }
}

}  // namespace

void AddSurroundings(Site& site, const HazardExtent& extent) {
  site.scene.lighting = OpenAirLight(site);
  if (site.options().Furnished()) {
    (site.indoors() ? AddInterior : AddExterior)(site, extent);
    ScatterProps(site, extent);
  }
  if (site.shadow_line_m && !site.scene.lighting.key.isZero()) {
    AddShadowCaster(site, *site.shadow_line_m);
  }
}

}  // namespace stepbench
