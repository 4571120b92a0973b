#pragma once

#include <vector>

#include "reports/extra_table.h"
#include "reports/record.h"

namespace stepbench {

// For each experiment, the first detector against each other one with its task: the differences in
// each condition, with a bootstrap that draws the same trials for both, and who wins where.
[[nodiscard]] std::vector<ExtraTable> PairedDifferences(const std::vector<TrialRecord>& records);

}  // namespace stepbench
