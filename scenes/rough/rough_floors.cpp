#include "scenes/rough/rough_floors.h"

#include <cmath>

#include <opencv2/imgproc.hpp>

#include "core/units.h"
#include "scenes/painter.h"
#include "scenes/rough/relief.h"

namespace stepbench {
namespace {

using Eigen::Vector2d;

// A painter that gives heights too.
struct Sculptor : Painter {
  using Painter::Painter;

  // A dome over a rounded outline, in metres along u and v.
  struct Stone {
    Vector2d centre;
    Vector2d radii;
    double turn_rad = 0;
    int squareness = 0;  // The outline is |x|^p + |y|^p = 1, where p is 2 doubled so many times.
    double top_m = 0;
    double dome_m = 0;  // From its top down to its outline.
    Vector2d tilt = Vector2d::Zero();
    double shade = 1;
    double cast = 0;
  };

  // It shows where it is higher than what lies there already.
  void Lay(const Stone& stone) {
    const int side = light.cols;
    const double texel_m = side_m / side;
    const Eigen::Matrix2d to_unit = stone.radii.cwiseInverse().asDiagonal() *
                                    Eigen::Rotation2Dd(stone.turn_rad).toRotationMatrix();
    const int reach = cvCeil(stone.radii.norm() / texel_m);
    const cv::Point middle(cvRound(stone.centre.x() / texel_m),
                           cvRound(stone.centre.y() / texel_m));
    for (int row = middle.y - reach; row <= middle.y + reach; ++row) {
      for (int col = middle.x - reach; col <= middle.x + reach; ++col) {
        const Vector2d away = texel_m * Vector2d(col + 0.5, row + 0.5) - stone.centre;
        Eigen::Array2d powers = (to_unit * away).array().square();
        for (int i = 0; i < stone.squareness; ++i) {
          powers = powers.square();
        }
        if (powers.sum() >= 1) {
          continue;
        }
        const double height_m =
            stone.top_m + stone.tilt.dot(away) - stone.dome_m * (1 - std::sqrt(1 - powers.sum()));
        const cv::Point at((col + side) % side, (row + side) % side);
        if (height_m > heights_m(at)) {
          heights_m(at) = static_cast<float>(height_m);
          light(at) = static_cast<float>(stone.shade);
          warmth(at) = static_cast<float>(stone.cast);
        }
      }
    }
  }

  Field heights_m = Field::zeros(light.size());
  Mesh blades;
  std::optional<double> level_m;  // The floor's, if that is not the mean of its heights.
};

// Granite setts of about 12 by 14 cm, with joints 1 cm wide and deep.
void SculptCobbles(Sculptor& s) {
  constexpr int kRows = 8;
  s.light = 0.5;
  s.warmth = 0.12;
  Random& random = s.random;
  const double row_m = s.side_m / kRows;
  for (int row = 0; row < kRows; ++row) {
    const double start_m = random.Uniform(0, row_m);
    for (double v_m = 0; v_m < s.side_m;) {
      const double rest_m = s.side_m - v_m;
      const double length_m =
          rest_m < 0.2 ? rest_m : random.Uniform(0.1, std::min(0.17, rest_m / 2));
      s.Lay({.centre = {(row + 0.5) * row_m + random.Spread(0.003),
                        std::fmod(start_m + v_m + length_m / 2, s.side_m)},
             .radii = Vector2d{row_m - random.Uniform(0.004, 0.014), length_m - 0.007} / 2,
             .turn_rad = random.Spread(0.06),
             .squareness = 2,
             .top_m = 0.012 + random.Spread(0.0025),
             .dome_m = 0.014,
             .tilt = {random.Spread(0.04), random.Spread(0.04)},
             .shade = 1 + random.Spread(0.28),
             .cast = random.Spread(0.06)});
      v_m += length_m;
    }
  }
  s.heights_m += s.Mottle({16, 32}, 0.0008) + s.Mottle({64, 128}, 0.0003);
  s.light = s.light.mul(1 + s.Mottle({32, 128, 256, 512}, 0.17));
}

// A mown lawn: blades 2 to 3.5 cm long, three to a square centimetre.
void SculptGrass(Sculptor& s) {
  const int side = s.light.cols;
  const Field soil_m = s.Mottle({4, 16}, 0.0015);
  const Field vigour = 1 + s.Mottle({4, 8, 16}, 0.16);
  const Field tufts = 1 + s.Mottle({16, 32, 64}, 0.2);
  Field canopy_m = soil_m.clone();
  s.light = 0.55 + s.Mottle({64, 256}, 0.15);
  s.warmth = 0.3;
  Random& random = s.random;
  for (int blade = 0; blade < 30'000 * Square(s.side_m); ++blade) {
    const Vector2d root = s.side_m * Vector2d{random.Uniform(), random.Uniform()};
    const cv::Point at(cvFloor(root.x() / s.side_m * side), cvFloor(root.y() / s.side_m * side));
    const double length_m = random.Uniform(0.018, 0.032) * vigour(at);
    const double lean = random.Uniform(0.15, 1.1);
    const Vector2d heading = Eigen::Rotation2Dd(random.Spread(kPi)) * Vector2d::UnitX();
    const Vector2d half = 0.0019 * heading.unitOrthogonal();
    const std::array<Vector2d, 3> corners = {root - half, root + half,
                                             root + length_m * std::sin(lean) * heading};
    const double rise_m = length_m * std::cos(lean);
    std::array<cv::Point, 3> outline;
    for (int i = 0; i < 3; ++i) {
      const Eigen::Vector3d p(corners[i].x(), s.side_m - corners[i].y(),
                              soil_m(at) + (i == 2 ? rise_m : 0));
      s.blades.positions.emplace_back(p.cast<float>());
      outline[i] = cv::Point2d(corners[i].x(), corners[i].y()) * (side / s.side_m);
    }
    const auto first = static_cast<std::uint32_t>(3 * blade);
    s.blades.triangles.push_back({first, first + 1, first + 2});
    cv::fillConvexPoly(canopy_m, outline, soil_m(at) + rise_m / 3);  // A triangle's mean height.
    cv::fillConvexPoly(s.light, outline, random.Uniform(0.7, 1.6) * tufts(at) / vigour(at));
    cv::fillConvexPoly(s.warmth, outline, random.Chance(0.08) ? 0.5 : random.Spread(0.15));
  }
  s.heights_m = soil_m;
  s.level_m = cv::mean(canopy_m)[0];
}

// A drain's cover, with slots 12 mm wide: as wide as is allowed on a footway.
void SculptGrate(Sculptor& s) {
  s.light += s.Mottle({8, 64, 256}, 0.18);
  const cv::Size pitch(s.light.cols / 4, s.light.rows / 16);
  for (int i = 0; i < 4 * 16; ++i) {
    const cv::Rect slot(i % 4 * pitch.width + pitch.width / 8,
                        i / 4 * pitch.height + pitch.height / 4, pitch.width * 3 / 4,
                        pitch.height / 2);
    s.heights_m(slot) = -0.025;
    s.light(slot) = 0.1;
  }
  s.level_m = 0;
}

// Stones of 1 to 2.5 cm, lying on each other.
void SculptGravel(Sculptor& s) {
  s.light = 0.5;
  Random& random = s.random;
  for (int stone = 0; stone < 9000 * Square(s.side_m); ++stone) {
    const double radius_m = 0.005 + 0.008 * Square(random.Uniform());
    s.Lay({.centre = s.side_m * Vector2d{random.Uniform(), random.Uniform()},
           .radii = radius_m * Vector2d{random.Uniform(1, 1.3), random.Uniform(0.7, 1)},
           .turn_rad = random.Spread(kPi),
           .squareness = random.Below(2),
           .top_m = random.Uniform(0, 0.008) + 0.8 * radius_m,
           .dome_m = 0.7 * radius_m,
           .tilt = {random.Spread(0.4), random.Spread(0.4)},
           .shade = std::exp(0.3 * random.Normal()),
           .cast = 0.08 * random.Normal()});
  }
  s.heights_m += s.Mottle({4, 8}, 0.0015);
  s.light = s.light.mul(1 + s.Mottle({4, 256, 512}, 0.1));
}

// Slabs of 40 cm with blisters 25 mm wide and 5 mm high, as at a crossing.
void SculptTactile(Sculptor& s) {
  constexpr int kBlisters = 12;
  for (int i = 0; i < kBlisters * kBlisters; ++i) {
    const int row = i / kBlisters;
    s.Lay({.centre = s.side_m / kBlisters * Vector2d(i % kBlisters + 0.5, row + 0.5),
           .radii = Vector2d::Constant(0.0125),
           .top_m = 0.005,
           .dome_m = 0.005,
           .shade = 1.1});
  }
  const Field blisters = s.light.clone();
  s.light = 1 + s.Mottle({4, 16, 64}, 0.07) + s.Mottle({256, 512}, 0.09);
  s.Blocks({.across = 2, .down = 2, .joint_m = 0.005, .joint_light = 0.4, .shades = 0.04});
  s.light = s.light.mul(blisters);
}

struct RoughRecipe {
  Pattern pattern;
  int side_px;
  double side_m;
  int quads;
  float matt;  // When it is wet, since water drains from it and lies at all angles.
  void (*sculpt)(Sculptor&);
};

constexpr std::array kRoughRecipes = {
    RoughRecipe{Pattern::kCobbles, 1024, 0.96, 128, 0.15F, SculptCobbles},
    RoughRecipe{Pattern::kGrass, 512, 0.72, 16, 0.9F, SculptGrass},
    RoughRecipe{Pattern::kGrate, 512, 0.4, 128, 0.4F, SculptGrate},
    RoughRecipe{Pattern::kGravel, 1024, 0.72, 160, 0.8F, SculptGravel},
    RoughRecipe{Pattern::kTactile, 1024, 0.8, 144, 0.2F, SculptTactile},
};

Material Sculpted(const RoughRecipe& recipe) {
  Sculptor s(recipe.pattern, recipe.side_px, recipe.side_m);
  recipe.sculpt(s);
  const double level_m = s.level_m.value_or(cv::mean(s.heights_m)[0]);
  s.heights_m -= level_m;
  const auto [fall_u, fall_v] = Finish::Falls(s.heights_m, s.side_m);
  return {.texture = std::make_shared<const Texture>(s.Bake()),
          .finish = Finish::Of(fall_u, fall_v, Field(s.light.size(), recipe.matt)),
          .relief = std::make_shared<const Relief>(s.heights_m, s.side_m, recipe.quads,
                                                   s.blades.Moved({0, 0, -level_m}))};
}

}  // namespace

Material RoughFloor(Pattern pattern) {
  static Cache<Pattern, Material> cache(kRoughRecipes.size());
  return *cache.Get(pattern, [&] {
    return Sculpted(*std::ranges::find(kRoughRecipes, pattern, &RoughRecipe::pattern));
  });
}

}  // namespace stepbench
