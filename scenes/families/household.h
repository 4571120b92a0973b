#pragma once

#include <span>
#include <string_view>

#include "scenes/props.h"

namespace stepbench {

struct HouseholdObstacle {
  std::string_view name;
  Prop (*make)(Random& random);
};

inline constexpr std::size_t kPaperObstacles = 10;

// The IPM paper's obstacles, at the sizes that such things have in a home; then the small things.
[[nodiscard]] std::span<const HouseholdObstacle> HouseholdObstacles();

}  // namespace stepbench
