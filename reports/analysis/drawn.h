#pragma once

#include <string>
#include <vector>

#include "core/config/value.h"

// What scenes drew, sorted into a few levels and put into words.
namespace stepbench {

struct DrawnLevel {
  std::string drawn;  // "wetness"
  std::string level;  // "wet"

  // "on wet ground"
  [[nodiscard]] std::string Where() const;

  auto operator<=>(const DrawnLevel&) const = default;
};

[[nodiscard]] std::vector<DrawnLevel> LevelsOf(const Condition& drawn);

}  // namespace stepbench
