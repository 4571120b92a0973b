#pragma once

#include <vector>

#include "core/frame.h"
#include "core/random.h"
#include "detectors/patch_cnn/network.h"
#include "sim/truth.h"

namespace stepbench {

// Where depth jumps by a tenth within the 4x4 centre of a patch.
[[nodiscard]] cv::Mat1b DepthEdges(const DepthImage& depth);

// Where a step lies within the 4x4 centre of a patch.
[[nodiscard]] cv::Mat1b StrictSteps(const FrameTruth& truth);

// In pixels, to the nearest one of the mask.
[[nodiscard]] cv::Mat1f DistanceTo(const cv::Mat1b& mask);

// Cuts patches of the three classes from one frame, labelled by the simulator's truth. Steps are a
// hundredth of a frame, so most negatives are taken where mistakes are likely: just beside a step,
// on outlines, in corners such as the foot of a wall, and at the end of the range, where a low
// camera has the horizon in its patch.
[[nodiscard]] std::vector<LabelledPatch> MinePatches(const Frame& frame, const FrameTruth& truth,
                                                     const Architecture& architecture,
                                                     Random& random);

}  // namespace stepbench
