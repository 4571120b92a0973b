#pragma once

#include <string>
#include <vector>

#include "reports/analysis/summary.h"
#include "reports/records/extra_table.h"

namespace stepbench {

// A line for each row, with cells left-aligned and two spaces apart.
[[nodiscard]] std::string AlignColumns(const std::vector<std::vector<std::string>>& rows);

// A line for each experiment, which names its rig and sensor.
[[nodiscard]] std::string SetUpsText(const Summary& summary);

// The conditions that each experiment left out.
[[nodiscard]] std::string NotCoveredText(const Summary& summary);

// A table for each experiment and detector, at most 100 columns wide.
[[nodiscard]] std::string SummaryTable(const Summary& summary);

[[nodiscard]] std::string ExtraTableText(const ExtraTable& table);

}  // namespace stepbench
