#pragma once

#include <optional>
#include <span>

#include "reports/record.h"
#include "reports/statistics.h"

namespace stepbench {

struct DriveFigures {
  double driven_m = 0;
  std::optional<Estimate> false_stops_per_100m;
};

// Of those records that are long drives. One with a failed frame is left out.
[[nodiscard]] DriveFigures DriveFiguresOf(std::span<const TrialRecord* const> records);

}  // namespace stepbench
