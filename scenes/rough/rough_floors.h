#pragma once

#include "scenes/textures.h"

namespace stepbench {

[[nodiscard]] inline bool IsRough(Pattern pattern) { return pattern >= Pattern::kCobbles; }

// Its texture, finish and relief, made on first use.
[[nodiscard]] Material RoughFloor(Pattern pattern);

}  // namespace stepbench
