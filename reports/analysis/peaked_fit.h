#pragma once

#include <span>
#include <vector>

#include "reports/analysis/statistics.h"

namespace stepbench {

// The rates nearest to the shares, in least squares weighted by their totals, that rise to one peak
// and then fall. Either side may be empty. Every total must be above 0.
[[nodiscard]] std::vector<double> PeakedFit(std::span<const Share> shares);

}  // namespace stepbench
