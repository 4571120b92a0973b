#pragma once

#include <vector>

#include "core/frame.h"
#include "core/random.h"
#include "detectors/patch_cnn/network.h"
#include "sim/truth.h"

namespace stepbench {

// Cuts patches of the three classes from one frame, labelled by the simulator's truth. Steps are a
// hundredth of a frame, so most negatives are taken where mistakes are likely: just beside a step,
// on outlines, and in corners such as the foot of a wall.
[[nodiscard]] std::vector<LabelledPatch> MinePatches(const Frame& frame, const FrameTruth& truth,
                                                     const Architecture& architecture,
                                                     Random& random);

}  // namespace stepbench
