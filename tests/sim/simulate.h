#pragma once

#include "sim/simulation.h"
#include "tests/support.h"

namespace stepbench {

inline Simulation SimulateWith(const std::vector<std::string>& settings, int trial = 0,
                               bool control = false) {
  const Options options = OptionsOf(settings);
  const World world = ConfigureWorld(options);
  options.RefuseUnknownKeys();
  return {world, {Random(1).Fork(trial), trial, control}};
}

inline constexpr Channels kBothImages{.colour = true, .depth = true};

}  // namespace stepbench
