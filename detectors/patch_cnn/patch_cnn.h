#pragma once

#include <vector>

#include "core/config/options.h"
#include "core/resource.h"
#include "detectors/detector.h"
#include "detectors/patch_cnn/weights.h"

namespace stepbench {

// The patch classifier of "Patch-Based Difference-in-Level Detection with Segmented Ground Mask",
// on the inputs that its weights name. A pixel's score is 255 times the probability of a step.
[[nodiscard]] DetectorFactory ConfigurePatchCnn(Options options);

// Weights whose shape is known before they are.
struct WeightsSource {
  std::string name;
  Architecture architecture;
  std::function<Weights()> load;
};

// As `ConfigurePatchCnn`, but `other` takes the place of the weights that the options name.
[[nodiscard]] DetectorFactory ConfigurePatchCnnFrom(Options options,
                                                    const std::optional<WeightsSource>& other);

// The files in weights/, compiled into the program.
[[nodiscard]] std::vector<Resource> BuiltInWeights();

}  // namespace stepbench
