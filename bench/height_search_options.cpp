#include "bench/height_search_options.h"

namespace stepbench {

HeightSearchOptions ConfigureHeightSearch(Options options) {
  HeightSearchOptions search;
  options.Number("width_m", search.width_m, {0.001, 1},
                 "`min-height` stops when the 95% interval is this narrow");
  options.Numbers("range_m", search.range_m, {0.002, 3},
                  "Heights that it searches; unless set, the span of the swept ones");
  if (search.range_m[0] >= search.range_m[1]) {
    options.Refuse("range_m", "must go from a lower height to a higher one, such as [0.01, 0.2].");
  }
  options.Integer("max_trials", search.max_trials, {1, 5000},
                  "Its budget of scenes at each point of the other axes");
  return search;
}

}  // namespace stepbench
