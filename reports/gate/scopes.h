#pragma once

#include <string>
#include <vector>

#include "reports/gate/snapshot.h"

namespace stepbench {

// Rows over which a figure is pooled.
struct Scope {
  std::string name;
  std::vector<const GateRow*> rows;
};

// The rows that have the figure, pooled across heights at each point of the other axes.
[[nodiscard]] std::vector<Scope> ScopesAcrossHeights(const GateEntry& entry, Figure figure);

// All of those rows, then those across heights, then each alone; but no set of rows twice.
[[nodiscard]] std::vector<Scope> AllScopes(const GateEntry& entry, Figure figure);

[[nodiscard]] std::string SubjectOf(const GateEntry& entry);

}  // namespace stepbench
