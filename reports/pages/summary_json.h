#pragma once

// For this folder's source files only, since it shows JSON.

#include "core/io/json.h"
#include "reports/analysis/summary.h"

namespace stepbench {

// The content of summary.json, from which summary.csv and the HTML report also take their figures.
[[nodiscard]] Json SummaryToJson(const Summary& summary);

}  // namespace stepbench
