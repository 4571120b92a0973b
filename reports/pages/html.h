#pragma once

#include <filesystem>
#include <string>

#include "reports/analysis/summary.h"

namespace stepbench {

// One page that needs no other file. Example frames and run.json are read from `run`, where they
// are present.
[[nodiscard]] std::string ReportHtml(const std::filesystem::path& run, const Summary& summary);

}  // namespace stepbench
