#pragma once

#include <cstdint>
#include <memory>

#include "scenes/material.h"

namespace stepbench {

enum class Pattern : std::uint8_t {
  kAsphalt,
  kBrick,
  kCarpet,
  kConcrete,
  kFabric,
  kFacade,
  kFoliage,
  kGranite,
  kMarble,
  kPavers,
  kPlaster,
  kTile,
  kWood,
  kPrint,  // Patterned cloth.
  kMat,    // White, with a grey maze and black squares.
  kChequer,
  kVinyl,
  kClouds,
  // These are `RoughFloor`s.
  kCobbles,
  kGrass,
  kGrate,
  kGravel,
  kTactile,
};

// Baked on first use, and the same in every run. Trials differ in its colour, place and turn.
[[nodiscard]] std::shared_ptr<const Texture> TextureOf(Pattern pattern);

// The `Finish` of a smooth floor that is drying: matt in patches, and rippled between them.
[[nodiscard]] std::shared_ptr<const Texture> DryingFinish();

}  // namespace stepbench
