#include "scenes/ground.h"

#include <cmath>

#include "scenes/palette.h"

namespace stepbench {
namespace {

struct NamedFloor {
  std::string_view name;
  Pattern pattern;
};

constexpr std::array<NamedFloor, 8> kNamedFloors = {{{"asphalt", Pattern::kAsphalt},
                                                     {"carpet", Pattern::kCarpet},
                                                     {"concrete", Pattern::kConcrete},
                                                     {"marble", Pattern::kMarble},
                                                     {"patterned", Pattern::kMat},
                                                     {"pavers", Pattern::kPavers},
                                                     {"tile", Pattern::kTile},
                                                     {"wood", Pattern::kWood}}};

// The contrast at which a vertical face's texture deviates by so many grey levels. Such a face gets
// about half of the floor's light, and the sRGB curve is close to a power of 1 / 2.2.
float ContrastForGreyLevels(const Material& material, double grey_levels) {
  constexpr double kGamma = 2.2;
  const double mean_grey = 255 * std::pow(0.5 * material.colour[1], 1 / kGamma);
  return static_cast<float>(kGamma * grey_levels / mean_grey / material.texture->deviation);
}

}  // namespace

std::vector<std::string_view> FloorNames() {
  std::vector<std::string_view> names = {"any"};
  std::ranges::transform(kNamedFloors, std::back_inserter(names), &NamedFloor::name);
  return names;
}

Material FloorMaterial(const SiteOptions& options, Pattern pattern, Random& random) {
  const auto* named = std::ranges::find(kNamedFloors, options.floor, &NamedFloor::name);
  pattern = named != kNamedFloors.end() ? named->pattern : pattern;
  if (pattern == Pattern::kMat && random.Fork("pattern").Chance(0.25)) {
    pattern = Pattern::kChequer;
  }
  Material material = options.floor_image.value_or(RandomMaterial(pattern, random));
  material.contrast = static_cast<float>(options.floor_contrast);
  material.gloss = static_cast<float>(options.floor_gloss);
  material.roughness = static_cast<float>(options.floor_roughness);
  return material;
}

Floors ChooseFloors(const Site& site) {
  using enum Pattern;
  Random random = site.Stream("floors");
  const auto floor = [&] {
    const Pattern pattern = site.indoors() ? random.Pick({kWood, kTile, kCarpet, kMarble})
                                           : random.Pick({kConcrete, kAsphalt, kPavers});
    return FloorMaterial(site.options(), pattern, random);
  };
  Floors floors{.near = floor(), .far = floor()};
  const Pattern riser =
      site.indoors() ? random.Pick({kWood, kGranite}) : random.Pick({kGranite, kConcrete, kBrick});
  floors.riser = RandomMaterial(riser, random);
  floors.riser.contrast = ContrastForGreyLevels(floors.riser, site.options().riser_texture_grey);
  floors.stripe = RandomRoadPaint(random);

  const bool changes = random.Chance(0.3) || site.trial() % 2 == 0;
  const bool painted = random.Chance(0.3);
  if (changes && painted) {
    floors.stripe_m = random.Uniform(0.04, 0.1);
  }
  if (!changes || painted) {
    floors.far = floors.near;
  }
  return floors;
}

GroundProfile::GroundProfile(Site& site, const GroundShape& shape)
    : site_(site),
      shape_(shape),
      ys_(GradedLines(site.bounds().min().y(), site.bounds().max().y(), site.indoors() ? 0.08 : 4,
                      [this](double y) { return Coarsest(y); })),
      x_m_(site.bounds().min().x()),
      turn_texture_(site.Stream("grain").Chance(0.5)) {}

void GroundProfile::LineTo(double x_m, double z_m, const Material& material, Label label,
                           bool is_hazard) {
  const double run_m = x_m - x_m_;
  const double rise_m = z_m - z_m_;
  if (run_m == 0 && rise_m == 0) {
    return;
  }
  // The sheet's first coordinate is x where the ground can be walked on, and else the height.
  const bool steep = std::abs(rise_m) >= std::abs(run_m);
  const double up = std::copysign(1.0, rise_m);
  const std::vector<double> us =
      steep ? EvenLines(up * z_m_, up * z_m, 0.1) : GradedLines(x_m_, x_m, 0.015, [this](double x) {
        return Coarsest(site_.options().long_way ? 0 : x);
      });
  Mesh mesh = Sheet(us, ys_, [&](double u, double y) {
    // `lerp` is exact at both ends, so neighbouring sheets meet without a crack.
    const double share = (u - us.front()) / (us.back() - us.front());
    return Bent(std::lerp(x_m_, x_m, share), y, std::lerp(z_m_, z_m, share));
  });
  for (std::size_t i = 0; i < mesh.uvs.size(); ++i) {
    if (!steep) {
      mesh.uvs[i].x() = mesh.positions[i].x();  // A bend moves the edge, not the paving.
    }
    if (steep || turn_texture_) {
      mesh.uvs[i].reverseInPlace();
    }
  }
  site_.Add(std::move(mesh), material, label, is_hazard);
  x_m_ = x_m;
  z_m_ = z_m;
}

void GroundProfile::LevelTo(double x_m, const Material& material) {
  LineTo(x_m, z_m_, material, z_m_ > 0 ? kStepTop : kGround);
}

void GroundProfile::Step(const std::vector<Eigen::Vector2d>& moves, const Material& material,
                         bool is_hazard) {
  Scene& scene = site_.scene;
  const Polyline start = Edge();
  const double start_m = z_m_;
  for (const Eigen::Vector2d& move : moves) {
    LineTo(x_m_ + move.x(), z_m_ + move.y(), material, kRiser, is_hazard);
  }
  if (is_hazard) {
    scene.hazard.footprint = start;
  }
  if (z_m_ == start_m) {
    return;
  }
  (is_hazard ? scene.hazard.lip : scene.other_lips.emplace_back()) =
      z_m_ > start_m ? Edge() : start;
  if (is_hazard) {
    scene.hazard.height_m = z_m_ - start_m;
  }
}

Polyline GroundProfile::Edge() const {
  Polyline line;
  for (const double y : ys_) {
    line.push_back(Bent(x_m_, y, z_m_));
  }
  return site_.ToWorld(line);
}

Eigen::Vector3d GroundProfile::Bent(double x_m, double y_m, double z_m) const {
  if (shape_.bend_radius_m > 0) {
    // The bend fades with distance from the edge, so the bounds stay straight.
    const double fade = std::clamp((2.4 - std::abs(x_m)) / 2, 0.0, 1.0);
    x_m += fade * kDeepestBendM * std::tanh(y_m * y_m / (2 * shape_.bend_radius_m * kDeepestBendM));
  }
  return {x_m, y_m, z_m};
}

double GroundProfile::Coarsest(double position_m) const {
  return shape_.cell_m + 0.16 * std::abs(position_m);
}

}  // namespace stepbench
