#include "scenes/props.h"

#include "core/units.h"
#include "scenes/palette.h"
#include "scenes/shapes.h"

namespace stepbench {
namespace {

// A top on four legs.
Mesh TableFrame(double half_x, double half_y, double height_m) {
  Mesh mesh = Box({-half_x, -half_y, height_m - 0.04}, {half_x, half_y, height_m});
  for (const double x : {0.05 - half_x, half_x - 0.05}) {
    for (const double y : {0.05 - half_y, half_y - 0.05}) {
      mesh.Append(Box({x - 0.022, y - 0.022, 0}, {x + 0.022, y + 0.022, height_m - 0.04}));
    }
  }
  return mesh;
}

Material DarkMetal(Random& random) {
  return Painted(RandomColour(random, random.Uniform(0.04, 0.2), 0.2));
}

Prop Table(Random& random) {
  const Eigen::Vector3d size{random.Uniform(0.3, 0.45), random.Uniform(0.4, 0.7),
                             random.Uniform(0.42, 0.76)};
  return {{{TableFrame(size.x(), size.y(), size.z()), RandomMaterial(Pattern::kWood, random)}}};
}

Prop Seat(Random& random, double half_width_m) {
  Mesh mesh = TableFrame(0.22, half_width_m, 0.45);
  mesh.Append(Box({0.18, -half_width_m, 0.45}, {0.22, half_width_m, 0.85}));
  return {{{mesh, RandomMaterial(Pattern::kWood, random)}}};
}

Prop Chair(Random& random) { return Seat(random, 0.22); }
Prop Bench(Random& random) { return Seat(random, 0.8); }

Prop Sofa(Random& random) {
  const double half = random.Uniform(0.4, 0.95);
  Mesh mesh = Blob({0.42, half, 0.22}, 0.25).Moved({0, 0, 0.22});
  mesh.Append(Blob({0.13, half, 0.42}, 0.3).Moved({0.32, 0, 0.42}));
  for (const double side : {-half, half}) {
    mesh.Append(Blob({0.43, 0.1, 0.3}, 0.3).Moved({0, side, 0.3}));
  }
  return {{{mesh, RandomMaterial(Pattern::kFabric, random)}}};
}

Prop Cabinet(Random& random) {
  const double half = random.Uniform(0.3, 0.6);
  const double top = random.Uniform(0.7, 1.8);
  Prop prop{{{Box({-0.2, -half, 0}, {0.2, half, top}), RandomMaterial(Pattern::kWood, random)}}};
  Mesh doors = Box({-0.215, 0.02 - half, 0.08}, {-0.2, -0.008, top - 0.03});
  doors.Append(doors.Moved({0, half - 0.012, 0}));
  prop.parts.push_back({doors, Painted(RandomColour(random, random.Uniform(0.2, 0.6), 0.2))});
  return prop;
}

Prop Carton(Random& random) {
  const Eigen::Vector3d size{random.Uniform(0.12, 0.25), random.Uniform(0.15, 0.3),
                             random.Uniform(0.3, 0.5)};
  return {{{Box({-size.x(), -size.y(), 0}, size), Painted({0.42F, 0.28F, 0.15F})}}};
}

Prop::Part Leaves(Random& random, double radius_m, double centre_m) {
  Mesh mesh;
  for (int clump = 0; clump < 4; ++clump) {
    const Eigen::Vector3d offset{random.Spread(0.5), random.Spread(0.5), random.Spread(0.4)};
    mesh.Append(Blob(Eigen::Vector3d::Constant(random.Uniform(0.5, 0.75) * radius_m))
                    .Moved(radius_m * offset + centre_m * Eigen::Vector3d::UnitZ()));
  }
  return {mesh, RandomMaterial(Pattern::kFoliage, random)};
}

Prop PottedPlant(Random& random) {
  const double radius = random.Uniform(0.14, 0.22);
  Mesh pot = Lathe({{0.7 * radius, 0}, {radius, 0.36}}).Append(Cylinder(radius, 0.36, 0.4, 16));
  return {{{pot, Painted(RandomColour(random, 0.3, 0.4))}, Leaves(random, 0.3, 0.6)}};
}

Prop Tree(Random& random) {
  const Material bark{.texture = TextureOf(Pattern::kGranite), .colour = {0.14F, 0.1F, 0.07F}};
  return {{{Cylinder(random.Uniform(0.07, 0.14), 0, 3), bark}, Leaves(random, 1.1, 3.2)}};
}

Prop Shrub(Random& random) {
  const double radius_m = random.Uniform(0.3, 0.7);
  return {{Leaves(random, radius_m, 0.4 * radius_m)}};
}

Prop Pole(Random& random) {
  Mesh mesh = Cylinder(0.045, 0.7, 4).Append(Cylinder(0.07, 0, 0.7));
  return {
      {{mesh, DarkMetal(random)},
       {Box({-0.06, -0.25, 2.1}, {-0.045, 0.25, 2.6}), Painted(RandomColour(random, 0.3, 0.9))}}};
}

Prop Bollard(Random& random) {
  return {{{Cylinder(0.06, 0, random.Uniform(0.6, 0.95)), DarkMetal(random)}}};
}

Prop Bin(Random& random) {
  return {
      {{Cylinder(0.22, 0, 0.75, 16).Append(Cylinder(0.24, 0.75, 0.82, 16)), DarkMetal(random)}}};
}

}  // namespace

Eigen::AlignedBox3d Prop::Bounds() const {
  Eigen::AlignedBox3d bounds;
  for (const Part& part : parts) {
    bounds.extend(part.mesh.Bounds());
  }
  return bounds;
}

void Prop::AddTo(Site& site, const Eigen::Affine3d& site_from_prop, Label label,
                 bool is_hazard) const {
  for (const Part& part : parts) {
    site.Add(part.mesh.Transformed(site_from_prop), part.material, label, is_hazard);
    Thread& thread = site.scene.objects.back().thread;
    thread.radius_m = part.thread.radius_m * site_from_prop.linear().col(0).norm();
    for (const Eigen::Vector3d& point : part.thread.path) {
      thread.path.push_back(site.ToWorld(Eigen::Vector3d(site_from_prop * point)));
    }
  }
}

Prop Railing(Random& random, double length_m) {
  const double top_m = random.Uniform(0.9, 1.3);
  const double radius_m = random.Uniform(0.008, 0.014);
  const Mesh bar = Lathe({{radius_m, -0.02}, {radius_m, top_m + 0.06}}, 5);
  Mesh mesh;
  for (const double y : EvenLines(-length_m / 2, length_m / 2, random.Uniform(0.07, 0.12))) {
    mesh.Append(bar.Moved({0, y, 0}));
  }
  for (const double z : {0.12, top_m}) {
    mesh.Append(Tube({{0, -length_m / 2, z}, {0, length_m / 2, z}}, 0.018, 4));
  }
  return {{{mesh, random.Chance(0.3) ? Plastic(random, {0.65}) : DarkMetal(random)}}};
}

Prop Car(Random& random, const Rgb& paint) {
  const double roof_m = random.Uniform(1.35, 1.6);
  const Eigen::Vector3d cabin(0.74, random.Uniform(1.15, 1.45), roof_m - 0.85);
  Mesh body = Blob({0.87, 2.1, 0.36}, 0.32).Moved({0, 0, 0.58});
  body.Append(Blob({0.62, 0.8 * cabin.y(), 0.06}, 0.4).Moved({0, -0.3, roof_m - 0.045}));
  body.Append(Blob({cabin.x() + 0.01, 0.05, cabin.z() + 0.01}, 0.5).Moved({0, -0.3, 0.85}));
  Mesh tyres;
  Mesh hubs;
  for (const double side : {-1, 1}) {
    for (const double y : {-1.3, 1.3}) {
      const Eigen::Affine3d place(Eigen::Translation3d(0.66 * side, y, 0.32) *
                                  Eigen::AngleAxisd(side * kPi / 2, Eigen::Vector3d::UnitY()));
      tyres.Append(Cylinder(0.32, 0, 0.22, 16).Transformed(place));
      hubs.Append(Cylinder(0.19, 0.21, 0.23).Transformed(place));
    }
  }
  return {{{body, Painted(paint)},
           {Blob(cabin, 0.5).Moved({0, -0.3, 0.85}), Painted({0.03F, 0.04F, 0.05F})},
           {tyres, Painted(Rgb::Constant(0.02F))},
           {hubs, Painted(Rgb::Constant(0.45F))}}};
}

Prop RandomParkFurniture(Random& random) { return random.Pick({Bench, Bin, Shrub, Shrub})(random); }

Prop RandomFurniture(Random& random) {
  return random.Pick({Table, Chair, Sofa, Cabinet, Carton, PottedPlant})(random);
}

Prop RandomStreetFurniture(Random& random) {
  return random.Pick({Tree, Pole, Pole, Bollard, Bollard, Bin, Bench, PottedPlant})(random);
}

}  // namespace stepbench
