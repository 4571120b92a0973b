#include "scenes/families/small_things.h"

#include <cmath>

#include "scenes/palette.h"
#include "scenes/ripples.h"

namespace stepbench {
namespace {

using Eigen::Vector2d;
using Eigen::Vector3d;

Prop TurnedByUpTo(double limit_rad, Prop prop, Random& random) {
  const Eigen::Affine3d turn(Eigen::AngleAxisd(random.Spread(limit_rad), Vector3d::UnitZ()));
  for (Prop::Part& part : prop.parts) {
    part.mesh = part.mesh.Transformed(turn);
    for (Vector3d& point : part.thread.path) {
      point = turn * point;
    }
  }
  return prop;
}

Material BrightPlastic(Random& random) { return Painted(RandomColour(random, 0.3, 0.92)); }

Mesh InMetres(Mesh mesh, const Vector2d& unit_m) {
  for (Eigen::Vector2f& uv : mesh.uvs) {
    uv = uv.cwiseProduct(unit_m.cast<float>());
  }
  return mesh;
}

// A studded brick of either usual size, 1.1 or 2.3 cm high.
Prop ToyBrick(Random& random) {
  const double pitch_m = random.Pick({0.008, 0.016, 0.016});
  const int studs = random.Pick({2, 4, 4, 6});
  Mesh brick = Box({0, 0, 0}, pitch_m * Vector3d(2, studs, 1.2));
  for (int row = 0; row < studs; ++row) {
    for (const double x : {0.5, 1.5}) {
      brick.Append(Cylinder(0.3 * pitch_m, 1.2 * pitch_m, 1.42 * pitch_m, 8)
                       .Moved(pitch_m * Vector3d(x, row + 0.5, 0)));
    }
  }
  return {{{brick.Moved(-pitch_m * Vector3d(1, studs / 2.0, 0)), BrightPlastic(random)}}};
}

Prop ToyCar(Random& random) {
  const Eigen::Affine3d shrink(Eigen::Scaling(random.Uniform(0.07, 0.13) / 4.2));
  Prop car = Car(random, RandomColour(random, 0.3, 0.92));
  for (Prop::Part& part : car.parts) {
    part.mesh = part.mesh.Transformed(shrink);
  }
  return car;
}

Prop ToyBall(Random& random) {
  const double radius_m = random.Uniform(0.015, 0.035);
  return {{{Blob(Vector3d::Constant(radius_m)).Moved({0, 0, radius_m}), BrightPlastic(random)}}};
}

// A soft bear, on its back.
Prop ToyBear(Random& random) {
  const double unit_m = random.Uniform(0.02, 0.03);
  const auto limb = [&](const Vector3d& radii, const Vector3d& at) {
    return Blob(unit_m * radii).Moved(unit_m * at);
  };
  Mesh bear = limb({1.3, 1.7, 1}, {0, 0, 1});
  bear.Append(limb({1.15, 1.05, 1}, {0, 2.4, 1})).Append(limb({0.5, 0.4, 0.5}, {0, 2.2, 1.8}));
  for (const double side : {-1, 1}) {
    bear.Append(limb({0.45, 0.45, 0.25}, {0.9 * side, 3.3, 0.9}))
        .Append(limb({1.1, 0.45, 0.45}, {1.8 * side, 0.9, 0.5}))
        .Append(limb({0.55, 1.1, 0.55}, {0.9 * side, -2, 0.55}));
  }
  const Rgb fur =
      random.Pick<Rgb>({{0.35F, 0.2F, 0.08F}, {0.6F, 0.56F, 0.5F}, {0.6F, 0.3F, 0.36F}});
  return {{{bear, {TextureOf(Pattern::kCarpet), fur}}}};
}

}  // namespace

// A flat tube with a bend at the heel, rumpled to between 1 and 3.5 cm.
Prop Sock(Random& random) {
  const double length_m = random.Uniform(0.2, 0.34);
  const double bend_rad = random.Sign() * random.Uniform(0.5, 1.5);
  const double half_m = random.Uniform(0.034, 0.045);
  const double thickness_m = random.Uniform(0.006, 0.012);
  const double rumple_m = random.Uniform(0.006, 0.026);
  const Ripples folds(random, 0.035, 0.13);
  const auto heading = [&](double t) {
    return Vector2d(Eigen::Rotation2Dd(bend_rad * std::tanh(9 * (t - 0.5)) / 2) *
                    Vector2d::UnitY());
  };
  const auto point = [&](double around, double t) {
    const Vector2d middle = length_m * (t - 0.5) * heading(0.5 + 0.7 * (t - 0.5));
    const double toe = std::sqrt(1 - std::pow(t, 16));
    const double heel = 1 + 0.25 * std::exp(-Square((t - 0.5) / 0.09));
    const Vector2d p = middle + half_m * toe * heel * (1 + 0.1 * folds(middle.y(), 1)) *
                                    std::cos(around) * heading(t).unitOrthogonal();
    const double swell = toe * std::sqrt(std::max(0.0, std::sin(around)));
    return Vector3d(
        p.x(), p.y(),
        5e-4 + swell * (thickness_m + rumple_m * Square(0.5 + folds(p.x(), p.y()) / 2)));
  };
  const auto piece = [&](double from, double to) {
    return InMetres(Sheet(EvenLines(0, kPi, kPi / 14), EvenLines(from, to, 0.02), point),
                    {half_m, length_m});
  };
  const Material wool = Cloth(random, random.Pick({Pattern::kFabric, Pattern::kPrint}));
  const Material trim = random.Chance(0.5) ? wool : Cloth(random, Pattern::kFabric);
  return TurnedByUpTo(
      kPi, {{{piece(0.12, 0.86), wool}, {piece(0, 0.12).Append(piece(0.86, 1)), trim}}}, random);
}

// A charging lead 2.5 to 4.5 mm thick, which lies flat but for a kink or two.
Prop Cable(Random& random) {
  const double radius_m = random.Uniform(0.00125, 0.00225);
  const Ripples wander(random, 0.25, 0.9);
  const double curliness = random.Uniform(0.6, 2.4);
  Polyline path = {Vector3d::Zero()};
  for (const double along_m : EvenLines(0, random.Uniform(0.6, 1.2), 0.008)) {
    const double heading = curliness * wander(along_m, 0);
    const Vector3d next = path.back() + 0.008 * Vector3d(std::sin(heading), std::cos(heading), 0);
    path.push_back(next);
    path.back().z() = radius_m + 0.008 * Square(std::max(0.0, wander(2 * along_m, 7)));
  }
  path.erase(path.begin());
  const Vector3d middle = Tube(path, radius_m).Bounds().center().cwiseProduct(Vector3d(1, 1, 0));
  for (Vector3d& point : path) {
    point -= middle;
  }
  Mesh plugs;
  for (const auto& [end, before] :
       {std::pair(path.front(), path[1]), {path.back(), path.end()[-2]}}) {
    const double heading = std::atan2(end.y() - before.y(), end.x() - before.x());
    plugs.Append(Blob({0.014, 0.007, 0.0035}, 0.3)
                     .Transformed(Eigen::Affine3d(Eigen::Translation3d(end.x(), end.y(), 0.0035) *
                                                  Eigen::AngleAxisd(heading, Vector3d::UnitZ()))));
  }
  const Material sheath = Plastic(random, {0.02, 0.02, 0.7, 0.7, 0.25});
  return TurnedByUpTo(1, {{{Tube(path, radius_m), sheath, {path, radius_m}}, {plugs, sheath}}},
                      random);
}

Prop Toy(Random& random) {
  return TurnedByUpTo(kPi, random.Pick({ToyBrick, ToyCar, ToyBall, ToyBear})(random), random);
}

// A trainer or a slipper, from a child's size to a man's.
Prop Shoe(Random& random) {
  const double length_m = random.Uniform(0.17, 0.3);
  const double sole_m = random.Uniform(0.04, 0.09) * length_m;
  const double collar_m = random.Uniform(0.16, 0.32) * length_m;
  const auto half_m = [&](double t) {  // From the heel to the toe.
    return length_m * (0.13 + 0.055 * std::exp(-Square((t - 0.68) / 0.25))) *
           std::sqrt(std::max(0.0, 1 - std::pow(2 * t - 1, 8)));
  };
  const auto point = [&](double around, double t, double grown, double bottom_m, double rise_m) {
    const double spring_m = 0.05 * length_m * std::pow(t, 6);
    const double bulge = std::pow(std::max(0.0, std::sin(around)), rise_m > sole_m ? 0.6 : 0.15);
    return Vector3d(-grown * half_m(t) * std::cos(around), grown * length_m * (t - 0.5),
                    spring_m + bottom_m + rise_m * bulge * std::min(1.0, 40 * half_m(t)));
  };
  const auto upper_m = [&](double t) {
    return sole_m + collar_m * (0.3 + 0.7 / (1 + std::exp(14 * (t - 0.58))));
  };
  const std::vector<double> ts = GradedLines(0, 1, 0.004, [](double) { return 0.04; });
  const auto shell = [&](const auto& surface) {
    return InMetres(Sheet(EvenLines(0, kPi, kPi / 16), ts, surface), {0.05, length_m});
  };
  const Mesh sole = shell([&](double a, double t) { return point(a, t, 1.04, 0, sole_m); });
  const Mesh upper =
      shell([&](double a, double t) { return point(a, t, 1, sole_m / 2, upper_m(t)); });
  const Mesh opening =
      Blob(length_m * Vector3d(0.09, 0.17, 0.035))
          .Moved({0, -0.26 * length_m, 0.5 * sole_m + upper_m(0.25) - 0.028 * length_m});
  Mesh laces;
  for (const double t : {0.46, 0.52, 0.58, 0.64}) {
    Polyline lace;
    for (const double around : EvenLines(1.05, kPi - 1.05, 0.3)) {
      lace.push_back(point(around, t, 1, sole_m / 2 + 0.001, upper_m(t)));
    }
    laces.Append(Tube(lace, 0.002, 5));
  }
  const Material rubber = Plastic(random, {0.7, 0.7, 0.04});
  return TurnedByUpTo(kPi,
                      {{{upper, Cloth(random, Pattern::kFabric)},
                        {sole, rubber},
                        {laces, rubber},
                        {opening, Plastic(random, {0.015})}}},
                      random);
}

}  // namespace stepbench
