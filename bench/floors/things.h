#pragma once

#include "bench/floors/recorded_floor.h"
#include "scenes/family.h"

namespace stepbench {

// The seen side of all that is not floor in a frame, in the axes of a base under its camera.
[[nodiscard]] Mesh ThingsIn(const DepthImage& depth, const FloorView& floor);

// Each trial gains the things of one of the frames, which must have floors. They are no hazard.
[[nodiscard]] SceneGenerator AmongThings(SceneGenerator scenes, FloorFrames frames);

}  // namespace stepbench
