#pragma once

#include "core/random.h"
#include "scenes/material.h"
#include "scenes/textures.h"

namespace stepbench {

// The pattern in one of the colours that it really comes in.
[[nodiscard]] Material RandomMaterial(Pattern pattern, Random& random);

// A colour of any hue with the given mean albedo. `saturation` runs from 0 (grey) to 1.
[[nodiscard]] Rgb RandomColour(Random& random, double albedo, double saturation);

// Worn yellow, white or black, as on a road or the nose of a step.
[[nodiscard]] Material RandomRoadPaint(Random& random);

// Nearly grey, with one of these albedos.
[[nodiscard]] Material Plastic(Random& random, std::initializer_list<double> albedos);

[[nodiscard]] Material Cloth(Random& random, Pattern pattern);

// Paint or plastic: almost plain.
[[nodiscard]] Material Painted(const Rgb& colour);

}  // namespace stepbench
