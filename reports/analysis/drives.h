#pragma once

#include <optional>
#include <span>

#include "reports/analysis/statistics.h"
#include "reports/records/record.h"

namespace stepbench {

struct DriveFigures {
  double driven_m = 0;
  std::optional<Estimate> false_stops_per_100m;
};

inline constexpr double kMmIn100M = 1e5;

// Nothing, unless the record is of a long drive without a failed frame.
[[nodiscard]] Share StopsPerMm(const TrialRecord& record);

[[nodiscard]] DriveFigures DriveFiguresOf(std::span<const TrialRecord* const> records);

}  // namespace stepbench
