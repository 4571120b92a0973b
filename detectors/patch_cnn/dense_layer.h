#pragma once

#include "detectors/patch_cnn/dense_rows.h"
#include "detectors/patch_cnn/weights.h"

namespace stepbench {

// For `ConvolveRow` and `LogitsRow`.
[[nodiscard]] DenseLayer PackLayer(const LayerShape& shape, const LayerWeights& weights,
                                   int dilation_px, int group);

// For `RowToPoints` and `ConvolveQuads`. It must have 32 inputs, and a kernel of at most 5 px.
[[nodiscard]] DenseLayer PackLayerForQuads(const LayerShape& shape, const LayerWeights& weights,
                                           int dilation_px);

}  // namespace stepbench
