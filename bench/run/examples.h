#pragma once

#include <filesystem>
#include <vector>

#include "bench/run/runner.h"

namespace stepbench {

// Opens again the sequences of the worst misses and false alarms among the records of `run`, and
// saves pictures of them there for the report.
void DrawExamples(const std::vector<TrialSpec>& specs, const SequenceOpener& open,
                  const std::vector<TrialRecord>& records, const std::filesystem::path& run);

}  // namespace stepbench
