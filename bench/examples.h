#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <vector>

#include "bench/trial_spec.h"
#include "reports/record.h"
#include "sim/frame_source.h"

namespace stepbench {

using SourceOpener = std::function<std::unique_ptr<FrameSource>(const TrialSpec&)>;

// Opens again the sequences of the worst misses and false alarms among the records of `run`, and
// saves pictures of them there for the report.
void DrawExamples(const std::vector<TrialSpec>& specs, const SourceOpener& open,
                  const std::vector<TrialRecord>& records, const std::filesystem::path& run);

}  // namespace stepbench
