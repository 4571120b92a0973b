#include "scenes/ground.h"

#include <cmath>

#include "scenes/palette.h"

namespace stepbench {
namespace {

// The contrast at which a vertical face's texture deviates by so many grey levels. Such a face gets
// about half of the floor's light, and the sRGB curve is close to a power of 1 / 2.2.
float ContrastForGreyLevels(const Material& material, double grey_levels) {
  constexpr double kGamma = 2.2;
  const double mean_grey = 255 * std::pow(0.5 * material.colour[1], 1 / kGamma);
  return static_cast<float>(kGamma * grey_levels / mean_grey / material.texture->deviation);
}

}  // namespace

Floors ChooseFloors(const Site& site) {
  using enum Pattern;
  Random random = site.Stream("floors");
  const auto floor = [&] {
    const Pattern pattern = site.indoors() ? random.Pick({kWood, kTile, kCarpet, kMarble})
                                           : random.Pick({kConcrete, kAsphalt, kPavers});
    Material material = RandomMaterial(pattern, random);
    material.contrast = static_cast<float>(site.options().floor_contrast);
    return material;
  };
  Floors floors{.near = floor(), .far = floor()};
  const Pattern riser =
      site.indoors() ? random.Pick({kWood, kGranite}) : random.Pick({kGranite, kConcrete, kBrick});
  floors.riser = RandomMaterial(riser, random);
  floors.riser.contrast = ContrastForGreyLevels(floors.riser, site.options().riser_texture_grey);
  floors.stripe = {.texture = TextureOf(kConcrete),
                   .colour = random.Pick<Rgb>(
                       {{0.65F, 0.48F, 0.05F}, {0.65F, 0.65F, 0.62F}, {0.05F, 0.05F, 0.05F}})};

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

GroundProfile::GroundProfile(Site& site, double cell_m)
    : site_(site),
      cell_m_(cell_m),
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
      steep ? EvenLines(up * z_m_, up * z_m, 0.1)
            : GradedLines(x_m_, x_m, 0.015, [this](double x) { return Coarsest(x); });
  Mesh mesh = Sheet(us, ys_, [&](double u, double y) {
    // `lerp` is exact at both ends, so neighbouring sheets meet without a crack.
    const double share = (u - us.front()) / (us.back() - us.front());
    return Eigen::Vector3d(std::lerp(x_m_, x_m, share), y, std::lerp(z_m_, z_m, share));
  });
  if (steep || turn_texture_) {
    for (Eigen::Vector2f& uv : mesh.uvs) {
      uv.reverseInPlace();
    }
  }
  site_.Add(std::move(mesh), material, label, is_hazard);
  x_m_ = x_m;
  z_m_ = z_m;
}

void GroundProfile::LevelTo(double x_m, const Material& material) {
  LineTo(x_m, z_m_, material, z_m_ > 0 ? kStepTop : kGround);
}

Polyline GroundProfile::Edge() const {
  Polyline line;
  for (const double y : ys_) {
    line.emplace_back(x_m_, y, z_m_);
  }
  return site_.ToWorld(line);
}

double GroundProfile::Coarsest(double position_m) const {
  return cell_m_ + 0.16 * std::abs(position_m);
}

}  // namespace stepbench
