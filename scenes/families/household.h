#pragma once

#include <span>
#include <string_view>

#include "scenes/props.h"

namespace stepbench {

struct HouseholdObstacle {
  std::string_view name;
  Prop (*make)(Random& random);
};

// The IPM paper's ten obstacles, at the sizes that such things have in a home.
[[nodiscard]] std::span<const HouseholdObstacle> HouseholdObstacles();

}  // namespace stepbench
