#pragma once

#include <filesystem>
#include <vector>

#include "reports/analysis/summary.h"

namespace stepbench {

// Writes summary.json, summary.csv, frames.csv and report.html from the records of `run`.
Summary WriteReports(const std::filesystem::path& run, const std::vector<TrialRecord>& records);

}  // namespace stepbench
