#pragma once

#include <algorithm>
#include <vector>

namespace stepbench {

// The value that has `share` of the others below it. There must be at least one.
template <typename T>
[[nodiscard]] T RankedValue(std::vector<T> values, double share) {
  const auto place = values.begin() + static_cast<int>(share * static_cast<double>(values.size()));
  std::ranges::nth_element(values, place);
  return *place;
}

// Of an even number, the higher of the middle two.
template <typename T>
[[nodiscard]] T Median(std::vector<T> values) {
  return RankedValue(std::move(values), 0.5);
}

}  // namespace stepbench
