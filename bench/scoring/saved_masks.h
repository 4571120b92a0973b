#pragma once

// What a detector marked in a run, kept so that any trial can be drawn afterwards.

#include <filesystem>
#include <map>

#include "bench/suite/trial_spec.h"
#include "core/packed_image.h"

namespace stepbench {

// The positives (255) of each scored frame, by its index.
using Masks = std::map<int, PackedImage>;

[[nodiscard]] std::filesystem::path MasksPath(const std::filesystem::path& run,
                                              const TrialSpec& spec, int detector_index);

void SaveMasks(const std::filesystem::path& run, const TrialSpec& spec, int detector_index,
               const Masks& masks);

// None if the run has none of that sequence.
[[nodiscard]] Masks LoadMasks(const std::filesystem::path& run, const TrialSpec& spec,
                              int detector_index);

}  // namespace stepbench
