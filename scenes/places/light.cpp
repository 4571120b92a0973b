#include "scenes/places/light.h"

#include <cmath>

#include "core/units.h"
#include "scenes/textures.h"

namespace stepbench {
namespace {

void AddClouds(float cover, const Rgb& colour, Lighting& lighting) {
  lighting.skyscape.clouds = TextureOf(Pattern::kClouds);
  lighting.skyscape.cover = cover;
  lighting.skyscape.cloud = colour;
}

Lighting Daylight(const Site& site) {
  Random random = site.Stream("daylight");
  const double elevation = Radians(random.Uniform(28, 70));
  const double azimuth = random.Spread(kPi);
  const float cloud = random.Chance(0.35) ? 0.9F : static_cast<float>(random.Uniform(0, 0.4));
  const auto clouded = [&](const Rgb& clear, const Rgb& overcast) {
    return Rgb(clear + cloud * (overcast - clear));
  };
  Lighting lighting{.horizon = clouded({0.7F, 0.76F, 0.85F}, {0.95F, 0.95F, 0.97F}),
                    .zenith = clouded({0.28F, 0.42F, 0.75F}, {1.1F, 1.12F, 1.18F}),
                    .key = clouded({1.15F, 1.0F, 0.75F}, Rgb::Zero()),
                    .lux = 55'000 - 50'000 * cloud};
  lighting.key_position.head<3>() = TowardsSun(elevation, azimuth);
  if (site.options().Field()) {
    AddClouds(0.35F + cloud / 2, clouded({1.1F, 1.08F, 1.05F}, {0.5F, 0.52F, 0.56F}), lighting);
  }
  return lighting;
}

// Mostly from ahead, where it dazzles.
Lighting LowSun(Random& random) {
  const double elevation_deg = random.Uniform(9, 24);
  const Eigen::Vector3f to_sun =
      TowardsSun(Radians(elevation_deg), random.Spread(random.Chance(0.7) ? 0.5 : 2.4));
  const auto high = static_cast<float>(elevation_deg / 24);
  const Rgb tint(1, 0.62F + 0.24F * high, 0.3F + 0.36F * high);
  Lighting lighting{.horizon = {0.85F, 0.8F, 0.75F},
                    .zenith = {0.2F, 0.36F, 0.75F},
                    .key = 5 * tint,
                    .skyscape = {to_sun, 110 * tint, static_cast<float>(Radians(1.2))},
                    .lux = 14'000,
                    .uneven = true};
  lighting.key_position.head<3>() = to_sun;
  AddClouds(static_cast<float>(random.Uniform(0.2, 0.5)), {1.3F, 1.1F, 0.9F}, lighting);
  return lighting;
}

Lighting Dusk(Random& random) {
  const Rgb glow = random.Pick<Rgb>({{3.2F, 1.1F, 0.15F}, {2.2F, 0.7F, 0.4F}, {1.6F, 1.1F, 0.4F}});
  Lighting lighting{.horizon = {0.75F, 0.68F, 0.85F},
                    .zenith = {0.3F, 0.44F, 0.95F},
                    .skyscape = {TowardsSun(-0.03, random.Spread(1.2)), glow, 0.4F},
                    .lux = 8 * std::pow(8, random.Uniform()),
                    .uneven = true};
  AddClouds(static_cast<float>(random.Uniform(0.3, 0.7)), {0.42F, 0.3F, 0.42F}, lighting);
  return lighting;
}

// The glow of a town.
Lighting Night(Random& random) {
  return {.horizon = {0.8F, 0.7F, 0.75F},
          .zenith = {0.25F, 0.32F, 0.6F},
          .lux = random.Uniform(0.3, 1),
          .infrared = 1,
          .uneven = true,
          .dark = true};
}

}  // namespace

Eigen::Vector3f TowardsSun(double elevation_rad, double azimuth_rad) {
  return Eigen::Vector3d(std::cos(elevation_rad) * std::cos(azimuth_rad),
                         std::cos(elevation_rad) * std::sin(azimuth_rad), std::sin(elevation_rad))
      .cast<float>();
}

Lighting OpenAirLight(const Site& site) {
  if (site.light() == "day") {
    return Daylight(site);
  }
  if (site.light() == "indoor") {  // A hall too large for its walls to matter.
    return {.horizon = Rgb::Constant(0.7F), .zenith = Rgb::Ones(), .lux = 300, .infrared = 1};
  }
  Random random = site.Stream("sky");
  return (site.light() == "sun" ? LowSun : site.light() == "dusk" ? Dusk : Night)(random);
}

}  // namespace stepbench
