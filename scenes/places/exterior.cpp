#include <cmath>

#include "scenes/palette.h"
#include "scenes/places/places.h"
#include "scenes/props.h"

namespace stepbench {
namespace {

using Eigen::Vector2d;
using Eigen::Vector3d;

bool LampsAreLit(const Site& site) { return site.light() == "dusk" || site.light() == "night"; }

// Whether a low sun shines on the hazard through this stretch of a line along y.
bool IsInSunbeam(const Site& site, double x_m, double from_m, double to_m) {
  const Vector2d sun = site.scene.lighting.key_position.head<2>().cast<double>().normalized();
  const auto aside_m = [&](double y_m) {
    const Vector3d p = site.ToWorld({x_m, y_m, 0}) - site.ToWorld(Vector3d(0, 0, 0));
    return p.y() * sun.x() - p.x() * sun.y();
  };
  return site.light() == "sun" && sun.x() > 0.3 && aside_m(from_m) < 2.5 && aside_m(to_m) > -2.5;
}

// Puts light behind some of the windows that `Pattern::kFacade` shows on a house's front.
void LightWindows(Site& site, const Eigen::AlignedBox3d& house, double level_m, Random& random) {
  constexpr double kBayM = 2.8;
  const double first_m = std::fmod(3 * kBayM + 0.7 - 2 * kBayM * site.texture_shift().x(), kBayM);
  const double x = house.min().x() - 0.02;
  Mesh panes;
  for (int storey = 0; kBayM * (storey + 1) < house.max().z(); ++storey) {
    for (int bay = 0; first_m + kBayM * bay + 1.4 < house.sizes().y(); ++bay) {
      const double y = house.max().y() - first_m - kBayM * bay;
      const double z = level_m + kBayM * storey + 0.87;
      if (random.Chance(0.4)) {
        panes.Append(WallFace({x, y - 0.04}, {x, y - 0.67}, z, z + 1.33, 9))
            .Append(WallFace({x, y - 0.73}, {x, y - 1.36}, z, z + 1.33, 9));
      }
    }
  }
  if (!panes.positions.empty()) {
    const float glow = site.light() == "night" ? 7 : 1.6F;
    site.Add(std::move(panes), {.emission = glow * Rgb(1, 0.68F, 0.32F)}, kBackdrop);
  }
}

// A plinth, a door and a pitched roof.
void TrimHouse(Site& site, const Eigen::AlignedBox3d& house, double level_m, Random& random) {
  const Vector3d& low = house.min();
  const Vector3d& high = house.max();
  const auto add = [&](const Mesh& mesh, const Material& material) {
    site.Add(mesh.Moved({0, 0, level_m}), material, kBackdrop);
  };
  add(Box(low - Vector3d(0.04, 0, 0), {low.x(), high.y(), 0.6}),
      RandomMaterial(random.Pick({Pattern::kBrick, Pattern::kGranite}), random));
  const double door_m = high.y() - 2.8 - std::fmod(5.6 * (1 - site.texture_shift().x()), 2.8);
  if (door_m > low.y() + 0.6) {
    add(Box({low.x() - 0.07, door_m - 0.48, 0}, {low.x(), door_m + 0.48, 2.1}),
        Painted(RandomColour(random, 0.08, 0.8)));
  }
  const Mesh roof = Sheet({0, 0.5, 1}, {low.y() - 0.1, high.y() + 0.1}, [&](double t, double y) {
    return Vector3d(std::lerp(low.x() - 0.35, high.x() + 0.35, t), y,
                    high.z() + (t == 0.5 ? 2 : 0));
  });
  add(roof, {TextureOf(Pattern::kPavers),
             random.Pick<Rgb>({{0.25F, 0.09F, 0.05F}, {0.07F, 0.075F, 0.085F}})});
}

// A row of house fronts, garden walls and hedges along the far bound. It parts for a low sun.
void AddHouses(Site& site, double level_m) {
  Random random = site.Stream("street");
  const Eigen::AlignedBox2d& bounds = site.bounds();
  const double x = bounds.max().x();
  for (double y = bounds.min().y(); y < bounds.max().y();) {
    const double width = random.Uniform(5, 11);
    Random own = site.Stream("house").Fork(cvRound(y + 100));
    const auto block = [&](double front, double back, double height, Pattern pattern) {
      const Material material = RandomMaterial(pattern, random);
      const Eigen::AlignedBox3d box(Vector3d(front, y, -0.3), Vector3d(back, y + width, height));
      if (IsInSunbeam(site, front, y, y + width) || IsInSunbeam(site, back, y, y + width)) {
        if (front <= x) {
          Railing(own, width)
              .AddTo(site, Eigen::Affine3d(Eigen::Translation3d(x - 0.1, y + width / 2, level_m)),
                     kBackdrop);
        }
        return;
      }
      site.Add(Box(box.min(), box.max()).Moved({0, 0, level_m}), material, kBackdrop);
      if (pattern == Pattern::kFacade && site.options().Field()) {
        TrimHouse(site, box, level_m, own);
      }
      if (pattern == Pattern::kFacade && LampsAreLit(site)) {
        LightWindows(site, box, level_m, own);
      }
    };
    const double storeys = 1 + random.Below(3);
    if (random.Chance(0.55)) {
      block(x - random.Uniform(0.05, 0.6), x + 6, 2.8 * storeys + 0.3, Pattern::kFacade);
    } else {
      const Pattern fence = random.Pick({Pattern::kBrick, Pattern::kFoliage, Pattern::kConcrete});
      block(x - 0.3, x + 0.3, random.Uniform(1.2, 2.2), fence);
      block(x + 6, x + 12, 2.8 * storeys + 0.3, Pattern::kFacade);
      if (site.options().Field() && !IsInSunbeam(site, x + 3, y, y + width)) {
        AddTree(site, {x + 3, y + own.Uniform(1, width - 1), level_m}, own.Uniform(4, 7), own);
      }
    }
    y += width;
  }
}

void ParkCars(Site& site, const HazardExtent& extent) {
  Random random = site.Stream("cars");
  const double x = site.bounds().max().x() - 1.8;
  for (int bay = -2; bay <= 2 && x > extent.depth_m + 4; ++bay) {
    const Eigen::Translation3d place(x, 5.5 * bay + random.Spread(0.5), extent.far_level_m);
    const double albedo = random.Pick({0.04, 0.15, 0.3, 0.6});
    const Prop car = Car(random, RandomColour(random, albedo, albedo == 0.15 ? 0.85 : 0.04));
    if (random.Chance(0.45)) {
      car.AddTo(site, Eigen::Affine3d(place), kBackdrop);
    }
  }
}

// A lawn behind the far bound, which runs to a wood. So many more trees stand on it.
void AddOpenLand(Site& site, double level_m, int trees) {
  Random random = site.Stream("land");
  const double x = site.bounds().max().x();
  Material lawn = RandomMaterial(Pattern::kFoliage, random);
  lawn.contrast = 0.4F;
  site.Add(LevelFace({Vector2d(x, -70), Vector2d(x + 50, 70)}, level_m - 0.02, 7), lawn, kBackdrop);
  for (int tree = 0; tree < 30 + trees; ++tree) {
    const Vector3d foot =
        tree < 30 ? Vector3d{x + random.Uniform(40, 50), 4.5 * (tree - 15), level_m - 2.5}
                  : Vector3d{x + random.Uniform(1, 20), random.Spread(26), level_m};
    Random own = random.Fork(tree);
    if (tree < 30 || !IsInSunbeam(site, foot.x(), foot.y() - 1, foot.y() + 1)) {
      AddTree(site, foot, own.Uniform(6, 10), own);
    }
  }
}

void AddPark(Site& site, double level_m) {
  Random random = site.Stream("park");
  const double x = site.bounds().max().x();
  if (random.Chance(0.6)) {
    Railing(random, 24)
        .AddTo(site, Eigen::Affine3d(Eigen::Translation3d(x - 0.1, 0, level_m)), kBackdrop);
  }
  AddOpenLand(site, level_m, 18);
}

// It takes the place of the sun. At night it may be too far off to help.
void AddStreetLamp(Site& site, const HazardExtent& extent) {
  Random random = site.Stream("street lamp");
  // It stands as high in a control, so that the light gives no step away.
  const Vector3d foot{site.bounds().max().x() - 0.8, random.Sign() * random.Uniform(1.5, 7),
                      extent.headroom_m};
  const Rgb tint = random.Pick<Rgb>({{1.3F, 0.75F, 0.25F}, {0.95F, 1, 1.05F}});
  Mesh post = Cylinder(0.05, extent.far_level_m - extent.headroom_m, 4.3);
  post.Append(Tube({{0, 0, 4.2}, {-0.3, 0, 4.45}, {-0.9, 0, 4.45}}, 0.03));
  site.Add(post.Moved(foot), Painted(Rgb::Constant(0.06F)), kBackdrop);
  site.Add(Blob({0.25, 0.14, 0.08}).Moved(foot + Vector3d(-0.9, 0, 4.38)), {.emission = 30 * tint},
           kBackdrop);
  Lighting& lighting = site.scene.lighting;
  const Vector3d lamp = foot + Vector3d(-0.9, 0, 4.1);
  lighting.key_position = site.ToWorld(lamp).homogeneous().cast<float>();
  lighting.key = tint * static_cast<float>(random.Uniform(80, 300) / lighting.lux);
}

}  // namespace

void AddExterior(Site& site, const HazardExtent& extent) {
  if (site.place() == "park") {
    AddPark(site, extent.far_level_m);
  } else {
    AddHouses(site, extent.far_level_m);
    if (site.options().Field()) {
      ParkCars(site, extent);
    }
    if (site.light() == "sun") {
      AddOpenLand(site, extent.far_level_m, 0);
    }
  }
  if (LampsAreLit(site)) {
    AddStreetLamp(site, extent);
  }
}

}  // namespace stepbench
