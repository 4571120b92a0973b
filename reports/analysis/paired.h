#pragma once

#include <vector>

#include "reports/records/extra_table.h"
#include "reports/records/record.h"

namespace stepbench {

// For each experiment, the first detector against each other one with its task: the differences in
// each condition, with a bootstrap that draws the same trials for both, and who wins where. Wins
// are tested as one family, so equal detectors are given any in at most 5% of runs. The records
// must be in the order in which `LoadRecords` gives them.
[[nodiscard]] std::vector<ExtraTable> PairedDifferences(const std::vector<TrialRecord>& records);

}  // namespace stepbench
