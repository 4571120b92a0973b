#include "scenes/palette.h"

#include "core/units.h"
#include "scenes/rough/rough_floors.h"

namespace stepbench {
namespace {

Rgb UsualColour(Pattern pattern, Random& random) {
  const auto between = [&](const Rgb& a, const Rgb& b, double saturation) {
    const Rgb mix = a + static_cast<float>(random.Uniform()) * (b - a);
    return Rgb(mix * RandomColour(random, 1, saturation));
  };
  const auto grey = [&](float low, float high, double saturation) {
    return between(Rgb::Constant(low), Rgb::Constant(high), saturation);
  };
  switch (pattern) {
    case Pattern::kAsphalt:
      return grey(0.08F, 0.17F, 0.02);
    case Pattern::kBrick:
      return between({0.28F, 0.12F, 0.08F}, {0.42F, 0.3F, 0.2F}, 0.04);
    case Pattern::kCarpet:
      return grey(0.1F, 0.36F, random.Uniform(0.05, 0.4));
    case Pattern::kChequer:
      return grey(0.33F, 0.42F, 0.05);
    case Pattern::kMat:
      return grey(0.45F, 0.58F, 0.03);
    case Pattern::kConcrete:
      return between({0.24F, 0.24F, 0.23F}, {0.44F, 0.42F, 0.38F}, 0.02);
    case Pattern::kFabric:
    case Pattern::kPrint:
      return grey(0.08F, 0.45F, random.Uniform(0.1, 0.7));
    case Pattern::kFacade:
      return between({0.36F, 0.27F, 0.22F}, {0.58F, 0.56F, 0.5F}, 0.12);
    case Pattern::kFoliage:
      return between({0.04F, 0.1F, 0.03F}, {0.14F, 0.21F, 0.05F}, 0.05);
    case Pattern::kGranite:
      return grey(0.2F, 0.42F, 0.05);
    case Pattern::kMarble:
      return between({0.46F, 0.42F, 0.35F}, {0.6F, 0.6F, 0.58F}, 0.02);
    case Pattern::kPavers:
      return between({0.3F, 0.17F, 0.12F}, {0.33F, 0.34F, 0.33F}, 0.04);
    case Pattern::kPlaster:
      return grey(0.5F, 0.75F, random.Uniform(0.02, 0.2));
    case Pattern::kTile:
      return between({0.24F, 0.2F, 0.17F}, {0.56F, 0.55F, 0.5F}, 0.1);
    case Pattern::kVinyl:
    case Pattern::kClouds:
      return grey(0.28F, 0.55F, random.Uniform(0.02, 0.16));
    case Pattern::kCobbles:
      return between({0.17F, 0.17F, 0.175F}, {0.3F, 0.26F, 0.22F}, 0.03);
    case Pattern::kGrass:
      return between({0.075F, 0.16F, 0.03F}, {0.17F, 0.22F, 0.055F}, 0.03);
    case Pattern::kGrate:
      return between({0.07F, 0.055F, 0.045F}, {0.16F, 0.17F, 0.18F}, 0.02);
    case Pattern::kGravel:
      return between({0.25F, 0.25F, 0.25F}, {0.45F, 0.37F, 0.26F}, 0.02);
    case Pattern::kTactile:
      return random.Pick<Rgb>({{0.6F, 0.43F, 0.07F}, {0.48F, 0.39F, 0.24F}, {0.36F, 0.15F, 0.11F}});
    case Pattern::kWood:
      return between({0.2F, 0.11F, 0.055F}, {0.52F, 0.37F, 0.22F}, 0.03);
  }
  return Rgb::Zero();
}

}  // namespace

Material RandomMaterial(Pattern pattern, Random& random) {
  // Each pattern takes one draw, so that what is chosen after it does not depend on it.
  Random own = random.Fork(random.Bits());
  Material material = IsRough(pattern) ? RoughFloor(pattern) : Material{TextureOf(pattern)};
  material.colour = UsualColour(pattern, own);
  return material;
}

Rgb RandomColour(Random& random, double albedo, double saturation) {
  const Eigen::Array3d phases = random.Uniform(0, 2 * kPi) + Eigen::Array3d(0, 2, 4) * kPi / 3;
  return (albedo * (1 + saturation * phases.cos())).cast<float>();
}

Material RandomRoadPaint(Random& random) {
  return {.texture = TextureOf(Pattern::kConcrete),
          .colour = random.Pick<Rgb>(
              {{0.65F, 0.48F, 0.05F}, {0.65F, 0.65F, 0.62F}, {0.05F, 0.05F, 0.05F}})};
}

Material Plastic(Random& random, std::initializer_list<double> albedos) {
  const double albedo = random.Pick(albedos);
  return Painted(RandomColour(random, albedo, 0.04));
}

Material Cloth(Random& random, Pattern pattern) {
  return {TextureOf(pattern), RandomColour(random, random.Pick({0.06, 0.15, 0.3, 0.55}), 0.45)};
}

Material Painted(const Rgb& colour) {
  return {.texture = TextureOf(Pattern::kPlaster), .colour = colour};
}

}  // namespace stepbench
