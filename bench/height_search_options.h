#pragma once

#include <array>

#include "core/options.h"

namespace stepbench {

struct HeightSearchOptions {
  double width_m = 0.01;
  std::array<double, 2> range_m = {0.01, 0.2};
  int max_trials = 200;
};

[[nodiscard]] HeightSearchOptions ConfigureHeightSearch(Options options);

}  // namespace stepbench
