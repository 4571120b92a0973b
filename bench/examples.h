#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <vector>

#include "bench/trial_spec.h"
#include "sim/frame_source.h"

namespace stepbench {

using SourceOpener = std::function<std::unique_ptr<FrameSource>(const TrialSpec&)>;

void DrawExamples(const std::vector<TrialSpec>& specs, const SourceOpener& open,
                  const std::filesystem::path& run);

}  // namespace stepbench
