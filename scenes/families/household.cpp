#include "scenes/families/household.h"

#include <cmath>

#include "core/units.h"
#include "scenes/families/small_things.h"
#include "scenes/palette.h"
#include "scenes/ripples.h"
#include "scenes/shapes.h"

namespace stepbench {
namespace {

using Eigen::Vector2d;
using Eigen::Vector3d;

// A mains cord, 6 mm thick, in loose loops that lift off the floor here and there.
Prop Wire(Random& random) {
  constexpr double kRadiusM = 0.003;
  const Ripples wander(random, 0.15, 0.5);
  const double loops = random.Uniform(3, 5);
  Polyline path;
  for (const double t : EvenLines(-1, 1, 0.008)) {
    const double turn = kPi * loops * t;
    const double loop_m = 0.05 * std::exp(-3 * t * t) * (1 + 0.5 * wander(t / 4, 5));
    path.emplace_back(loop_m * std::cos(turn) + 0.05 * wander(t / 4, 0),
                      0.45 * std::pow(t, 3) + 0.15 * t + 1.3 * loop_m * std::sin(turn),
                      kRadiusM + 0.022 * Square(std::max(0.0, wander(t / 2, 9))));
  }
  return {{{Tube(path, kRadiusM), Plastic(random, {0.02, 0.02, 0.7}), {path, kRadiusM}}}};
}

Prop Fan(Random& random) {
  const double r = random.Uniform(0.15, 0.19);
  Mesh body = Lathe({{r - 0.004, 0},
                     {r, 0.006},
                     {r, 0.018},
                     {r - 0.012, 0.03},
                     {0.6 * r, 0.042},
                     {0.05, 0.05},
                     {0.03, 0.08}},
                    40);
  body.Append(Cylinder(0.025, 0.05, 0.6));
  const Eigen::Affine3d upright = Eigen::Translation3d(0, 0, 0.75) *
                                  Eigen::Affine3d(Eigen::AngleAxisd(kPi / 2, Vector3d::UnitY()));
  body.Append(Blob({0.19, 0.19, 0.06}).Transformed(upright));
  Mesh buttons;
  for (const double y : {-0.045, -0.015, 0.015, 0.045}) {
    buttons.Append(Box({-0.8 * r, y - 0.01, 0.03}, {-0.62 * r, y + 0.01, 0.048}));
  }
  return {{{body, Plastic(random, {0.7, 0.6, 0.05})},
           {Cylinder(r - 0.002, 0, 0.005, 40), Plastic(random, {0.03})},
           {buttons, Plastic(random, {0.2})}}};
}

// A column on a plate 7 mm thick.
Prop Speaker(Random& random) {
  const double half = random.Uniform(0.11, 0.14);
  return {{{Box({-half, -half, 0}, {half, half, 0.007}), Plastic(random, {0.02, 0.04, 0.4})},
           {Box({-0.04, -0.05, 0.007}, {0.06, 0.05, 1}), RandomMaterial(Pattern::kWood, random)},
           {Box({-0.046, -0.043, 0.04}, {-0.04, 0.043, 0.97}),
            {TextureOf(Pattern::kFabric), Rgb::Constant(0.03F)}}}};
}

Prop::Part ChairSeat(Random& random, double half) {
  return {Blob({half, half, 0.03}, 0.3)
              .Moved({0, 0, 0.46})
              .Append(Blob({0.02, half, 0.17}, 0.3).Moved({half, 0, 0.7})),
          Cloth(random, Pattern::kFabric)};
}

// A cantilever chair, whose one steel tube lies on the floor as a U.
Prop ULegChair(Random& random) {
  constexpr double kTubeM = 0.012;
  constexpr double kBendM = 0.05;
  const double half = random.Uniform(0.19, 0.23);
  Polyline path = {{-half, 0, kTubeM}};
  for (const double angle : EvenLines(0, kPi / 2, kPi / 12)) {
    path.emplace_back(kBendM * (1 - std::cos(angle)) - half, half + kBendM * (std::sin(angle) - 1),
                      kTubeM);
  }
  for (const double angle : EvenLines(0, kPi / 2, kPi / 12)) {
    path.emplace_back(half + kBendM * (std::sin(angle) - 1), half,
                      kTubeM + kBendM * (1 - std::cos(angle)));
  }
  path.emplace_back(half, half, 0.46);
  Mesh frame = Tube(path, kTubeM, 12);
  for (Vector3d& point : path) {
    point.y() = -point.y();
  }
  frame.Append(Tube(path, kTubeM, 12));
  return {{{frame, Plastic(random, {0.03, 0.03, 0.55})}, ChairSeat(random, half)}};
}

// One corner is nearest, so a leg stands in the way.
Prop FourLegChair(Random& random) {
  const double half = random.Uniform(0.17, 0.2);
  Prop prop{{{Mesh(), RandomMaterial(Pattern::kWood, random)}, ChairSeat(random, half + 0.02)}};
  for (const double x : {-half, half}) {
    for (const double y : {-half, half}) {
      prop.parts.front().mesh.Append(Box({x - 0.018, y - 0.018, 0}, {x + 0.018, y + 0.018, 0.45}));
    }
  }
  const Eigen::Affine3d turn(Eigen::AngleAxisd(random.Uniform(0.55, 1), Vector3d::UnitZ()));
  for (Prop::Part& part : prop.parts) {
    part.mesh = part.mesh.Transformed(turn);
  }
  return prop;
}

// It hangs from a bed in folds, and its hem spreads on the floor.
Prop BedCover(Random& random) {
  const Ripples folds(random, 0.09, 0.3);
  std::vector<double> lengths = EvenLines(0, 0.15, 0.012);
  std::ranges::copy(std::array{0.22, 0.32, 0.45, 0.55, 0.62, 1.2}, std::back_inserter(lengths));
  const Mesh cover = Sheet(EvenLines(-0.7, 0.7, 0.014), lengths, [&](double along, double up) {
    const double fold_m = 0.035 * folds(along, up / 5) * std::max(0.0, 1 - up / 0.6);
    const double hem_m = 0.05 * std::exp(-up / 0.025);
    return Vector3d(fold_m - hem_m + std::max(0.0, up - 0.55), -along,
                    std::min(Square(up) / (up + 0.03), 0.55));
  });
  return {{{cover, Cloth(random, Pattern::kPrint)}}};
}

// The floor track of a sliding window: a frame with two rails.
Prop WindowSill(Random& random) {
  const double height_m = random.Uniform(0.022, 0.035);
  const auto bar = [](double front, double back, double bottom, double top) {
    return Box({front, -1.4, bottom}, {back, 1.4, top});
  };
  Mesh frame = bar(0, 0.12, 0.003, height_m);
  for (const double x : {0.03, 0.08}) {
    frame.Append(bar(x, x + 0.005, height_m, height_m + 0.011));
  }
  Material finish = Plastic(random, {0.65, 0.65, 0.35, 0.08});
  return {{{frame, finish}, {bar(0.002, 0.118, 0, 0.003), Plastic(random, {0.06})}}};
}

// A plain case on rubber feet, with a carrying handle.
Prop PlainCase(Random& random, const Vector3d& size, const Material& paint) {
  const Vector3d half = size / 2 * random.Uniform(0.9, 1.1);
  const double top = 2 * half.z() + 0.005;
  Mesh body = Blob(half, 0.1).Moved({0, 0, top - half.z()});
  body.Append(Blob({half.x() + 0.003, half.y() + 0.003, 0.006}, 0.1).Moved({0, 0, 0.75 * top}));
  Mesh trim = Tube(
      {{0, -0.04, top}, {0, -0.035, top + 0.025}, {0, 0.035, top + 0.025}, {0, 0.04, top}}, 0.005);
  for (const double x : {0.018 - half.x(), half.x() - 0.018}) {
    for (const double y : {0.018 - half.y(), half.y() - 0.018}) {
      trim.Append(Cylinder(0.009, 0, 0.008).Moved({x, y, 0}));
    }
  }
  return {{{body, paint}, {trim, Plastic(random, {0.02})}}};
}

Prop Transformer(Random& random) {
  return PlainCase(random, {0.18, 0.14, 0.13}, Plastic(random, {0.04, 0.12, 0.55}));
}

Prop Toolbox(Random& random) {
  const Rgb colour = random.Pick<Rgb>(
      {{0.45F, 0.03F, 0.02F}, {0.03F, 0.08F, 0.3F}, {0.05F, 0.05F, 0.05F}, {0.6F, 0.4F, 0.03F}});
  return PlainCase(random, {0.17, 0.34, 0.15}, Painted(colour));
}

// A shirt dropped in a heap, up to 6 cm high.
Prop Garment(Random& random) {
  const Ripples outline(random, 0.15, 0.4);
  const Ripples creases(random, 0.05, 0.16);
  const double height_m = random.Uniform(0.035, 0.06);
  Mesh cloth = Sheet(
      EvenLines(0, 1, 1.0 / 22), EvenLines(0, 2 * kPi, kPi / 40), [&](double out, double angle) {
        const Vector2d rim(0.14 * std::cos(angle), 0.2 * std::sin(angle));
        const Vector2d p = out * (1 + 0.3 * outline(rim.x(), rim.y())) * rim;
        const double heap = std::sqrt(std::max(0.0, 1 - std::pow(out, 3)));
        return Vector3d(p.x(), p.y(),
                        height_m * heap * (1 - 0.7 * std::abs(creases(p.x(), p.y()))));
      });
  for (std::size_t i = 0; i < cloth.uvs.size(); ++i) {
    const Eigen::Vector3f& p = cloth.positions[i];
    cloth.uvs[i] = {p.x() + p.z(), p.y()};
  }
  return {
      {{cloth, Cloth(random, random.Pick({Pattern::kFabric, Pattern::kFabric, Pattern::kPrint}))}}};
}

}  // namespace

std::span<const HouseholdObstacle> HouseholdObstacles() {
  static constexpr std::array<HouseholdObstacle, kPaperObstacles + 4> kObstacles = {{
      {"wire", Wire},
      {"fan", Fan},
      {"speaker", Speaker},
      {"u-leg-chair", ULegChair},
      {"four-leg-chair", FourLegChair},
      {"bed-cover", BedCover},
      {"window-sill", WindowSill},
      {"transformer", Transformer},
      {"toolbox", Toolbox},
      {"garment", Garment},
      {"sock", Sock},
      {"cable", Cable},
      {"toy", Toy},
      {"shoe", Shoe},
  }};
  return kObstacles;
}

}  // namespace stepbench
