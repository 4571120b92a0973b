#pragma once

#include <vector>

#include "reports/records/extra_table.h"
#include "reports/records/record.h"

namespace stepbench {

// Sets the experiment "real" beside "twin", and leads with how far the twin can be trusted.
[[nodiscard]] std::vector<ExtraTable> ValidationTable(const std::vector<TrialRecord>& records);

}  // namespace stepbench
