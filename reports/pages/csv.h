#pragma once

#include <string>
#include <vector>

#include "reports/analysis/summary.h"
#include "reports/records/record.h"

namespace stepbench {

// RFC 4180 quoting, and an apostrophe before what a spreadsheet would take for a formula.
[[nodiscard]] std::string CsvText(std::string_view text);

// The rows of summary.json, with a column for each axis and for each part of a figure.
[[nodiscard]] std::string SummaryCsv(const Summary& summary);

// A line for each scored frame of each record, at the default threshold.
[[nodiscard]] std::string FramesCsv(const std::vector<TrialRecord>& records);

}  // namespace stepbench
