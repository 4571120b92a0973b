#pragma once

#include <filesystem>

#include "reports/summary.h"

namespace stepbench {

// Writes summary.json, summary.csv, frames.csv and report.html from the records saved in `run`.
Summary WriteReports(const std::filesystem::path& run);

}  // namespace stepbench
