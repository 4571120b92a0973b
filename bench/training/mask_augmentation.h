#pragma once

#include "core/random.h"
#include "detectors/ground_mask/mask_network.h"

namespace stepbench {

// The example as another camera might have seen it: cropped, rolled, mirrored and recoloured, and
// of the size that the network takes.
[[nodiscard]] MaskExample Augmented(const MaskExample& example, Random random);

}  // namespace stepbench
