#pragma once

#include "core/config/options.h"
#include "scenes/family.h"
#include "sim/renderer.h"
#include "sim/rig.h"

namespace stepbench {

// Raised whenever the same suite and seed stop giving the same frames or truth.
inline constexpr int kSimulatorVersion = 4;

// All that decides a trial's frames and truth, apart from its random stream.
struct World {
  Rig rig;
  SceneGenerator scenes;
  RendererFactory make_renderer;
  Zone zone;
  double confirm_s = 0.2;
  double passable_below_m = 0;
  bool all_keep_out = false;
};

// Reads [rig], [robot], [scene], [render] and [score].
[[nodiscard]] World ConfigureWorld(const Options& options);

// The same, but for [rig].
[[nodiscard]] World ConfigureWorld(const Options& options, Rig rig);

}  // namespace stepbench
