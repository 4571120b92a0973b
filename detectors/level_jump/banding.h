#pragma once

#include <span>

#include "detectors/level_jump/level_edge.h"

namespace stepbench {

// Whether an edge is one tooth of a saw: one of three or more like jumps that run along the
// sensor's rows or columns, with no change of level from one to the next. Stairs do change level.
[[nodiscard]] bool IsSensorBand(const LevelEdge& edge, std::span<const LevelEdge> edges);

}  // namespace stepbench
