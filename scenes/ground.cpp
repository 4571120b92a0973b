#include "scenes/ground.h"

#include <cmath>

#include "scenes/palette.h"
#include "scenes/rough/paving.h"
#include "scenes/rough/rough_floors.h"

namespace stepbench {
namespace {

struct NamedFloor {
  std::string_view name;
  Pattern pattern;
};

constexpr std::array kNamedFloors = {
    NamedFloor{"asphalt", Pattern::kAsphalt}, NamedFloor{"carpet", Pattern::kCarpet},
    NamedFloor{"cobbles", Pattern::kCobbles}, NamedFloor{"concrete", Pattern::kConcrete},
    NamedFloor{"grass", Pattern::kGrass},     NamedFloor{"gravel", Pattern::kGravel},
    NamedFloor{"marble", Pattern::kMarble},   NamedFloor{"patterned", Pattern::kMat},
    NamedFloor{"pavers", Pattern::kPavers},   NamedFloor{"tactile", Pattern::kTactile},
    NamedFloor{"tile", Pattern::kTile},       NamedFloor{"vinyl", Pattern::kVinyl},
    NamedFloor{"wood", Pattern::kWood}};

// What may lie in the field where a clean site has `usual`.
Pattern FieldPattern(const Site& site, Pattern usual, Random& random) {
  using enum Pattern;
  if (site.place() == "corridor") {
    return random.Pick({usual, kVinyl});
  }
  if (site.indoors()) {
    return random.Pick({usual, usual, usual, usual, usual, usual, kVinyl, kMat});
  }
  if (site.place() == "park") {
    return random.Pick({usual, usual, kGrass, kGravel, kGravel});
  }
  return random.Chance(0.55)
             ? usual
             : random.Pick({kCobbles, kCobbles, kCobbles, kGravel, kGrass, kTactile});
}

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

bool IsOutdoorFloor(std::string_view name) {
  const auto* named = std::ranges::find(kNamedFloors, name, &NamedFloor::name);
  return named != kNamedFloors.end() && IsRough(named->pattern);
}

Material FloorMaterial(const Site& site, Pattern pattern, Random& random) {
  const SiteOptions& options = site.options();
  Random extra = random.Fork(Random(random).Bits());  // Leaves `random` as a clean site does.
  const auto* named = std::ranges::find(kNamedFloors, options.floor, &NamedFloor::name);
  if (named == kNamedFloors.end()) {
    pattern = options.Field() ? FieldPattern(site, pattern, extra) : pattern;
    named = std::ranges::find(kNamedFloors, pattern, &NamedFloor::pattern);
  }
  const bool chequered = named->pattern == Pattern::kMat && random.Fork("pattern").Chance(0.25);
  Material material = RandomMaterial(chequered ? Pattern::kChequer : named->pattern, random);
  material.name = named->name;
  material.gloss = static_cast<float>(options.floor_gloss);
  material.roughness = static_cast<float>(options.floor_roughness);
  if (site.indoors() && named->pattern != Pattern::kCarpet &&
      extra.Chance(options.polished_share)) {
    material.gloss = static_cast<float>(extra.Uniform(0.3, 1));
  }
  material = options.own_floors.InPlaceOf(material, site.trial());
  material.contrast = static_cast<float>(options.floor_contrast);
  return Wetted(material, site.wetness());
}

Material Wetted(Material floor, double wetness) {
  if (wetness == 0) {
    return floor;
  }
  const auto wet = static_cast<float>(wetness);
  floor.colour *= 1 - 0.5F * std::sqrt(wet);
  if (floor.name == "carpet") {
    return floor;
  }
  if (!floor.finish) {
    floor.finish = DryingFinish();
    floor.matt = floor.gloss > 0 ? 0 : 2.1F - 2 * wet;
  } else if (floor.gloss > 0) {
    floor.matt = 1 - wet;
  }
  floor.gloss = std::max(floor.gloss, std::min(2 * wet, 0.9F));  // Water's index is only 1.33.
  floor.roughness = std::min(floor.roughness, 0.05F - 0.042F * wet);
  return floor;
}

Floors ChooseFloors(const Site& site) {
  using enum Pattern;
  Random random = site.Stream("floors");
  const auto floor = [&] {
    const Pattern pattern = site.indoors() ? random.Pick({kWood, kTile, kCarpet, kMarble})
                                           : random.Pick({kConcrete, kAsphalt, kPavers});
    return FloorMaterial(site, pattern, random);
  };
  Floors floors{.near = floor(), .far = floor()};
  const Pattern riser =
      site.indoors() ? random.Pick({kWood, kGranite}) : random.Pick({kGranite, kConcrete, kBrick});
  floors.riser = RandomMaterial(riser, random);
  floors.riser.contrast = ContrastForGreyLevels(floors.riser, site.options().riser_texture_grey);
  floors.riser.colour = Wetted(floors.riser, site.wetness() / 2).colour;
  floors.stripe = Wetted(RandomRoadPaint(random), site.wetness());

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
  if (material.relief && rise_m == 0) {
    const Eigen::AlignedBox2d area(Eigen::Vector2d(x_m_, ys_.front()),
                                   Eigen::Vector2d(x_m, ys_.back()));
    Pave(site_, {area, [&](double x, double y) { return Bent(x, y, z_m); }, site_.clearings},
         material, label);
    x_m_ = x_m;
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
    site_.past_hazard = true;
  }
}

void GroundProfile::AddFilm(Mesh mesh, const Material& material) {
  for (std::size_t i = 0; i < mesh.uvs.size(); ++i) {
    const Eigen::Vector2f uv(mesh.positions[i].x(), -mesh.positions[i].y());
    mesh.uvs[i] = turn_texture_ ? uv.reverse().eval() : uv;
  }
  site_.AddFilm(std::move(mesh), material);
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
