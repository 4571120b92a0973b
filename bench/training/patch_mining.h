#pragma once

#include <vector>

#include "core/frame.h"
#include "core/random.h"
#include "detectors/patch_cnn/network.h"
#include "sim/truth.h"

namespace stepbench {

// Cuts patches of the three classes from one frame, labelled by the simulator's truth. Steps are a
// hundredth of a frame, so most negatives are taken where mistakes are likely: just beside a step,
// on outlines, in corners such as the foot of a wall, and at the end of the range, where a low
// camera has the horizon in its patch.
[[nodiscard]] std::vector<LabelledPatch> MinePatches(const Frame& frame, const FrameTruth& truth,
                                                     const Architecture& architecture,
                                                     Random& random);

}  // namespace stepbench
