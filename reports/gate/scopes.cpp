#include "reports/gate/scopes.h"

#include <algorithm>

#include "reports/analysis/min_height.h"

namespace stepbench {
namespace {

std::string RowPlace(const GateRow& row) {
  if (row.condition.empty()) {
    return row.control ? "controls" : "all trials";
  }
  return (row.control ? "controls, " : "") + ConditionText(row.condition);
}

}  // namespace

std::vector<Scope> ScopesAcrossHeights(const GateEntry& entry, Figure figure) {
  std::vector<Scope> scopes;
  for (const GateRow& row : entry.rows) {
    if (!row.figures.contains(figure)) {
      continue;
    }
    const Condition others = WithoutHeight(row.condition);
    const auto scope = std::ranges::find_if(scopes, [&](const Scope& candidate) {
      return WithoutHeight(candidate.rows.front()->condition) == others;
    });
    if (scope == scopes.end()) {
      scopes.push_back({RowPlace(row), {&row}});
    } else {
      scope->name = others.empty() ? "all heights" : "all heights, " + ConditionText(others);
      scope->rows.push_back(&row);
    }
  }
  return scopes;
}

std::vector<Scope> AllScopes(const GateEntry& entry, Figure figure) {
  const std::vector<Scope> groups = ScopesAcrossHeights(entry, figure);
  std::vector<Scope> scopes;
  Scope whole{"all conditions"};
  for (const Scope& group : groups) {
    scopes.push_back(group);
    for (const GateRow* row : group.rows) {
      whole.rows.push_back(row);
      if (group.rows.size() > 1) {
        scopes.push_back({RowPlace(*row), {row}});
      }
    }
  }
  if (groups.size() > 1) {
    scopes.insert(scopes.begin(), whole);
  }
  return scopes;
}

std::string SubjectOf(const GateEntry& entry) { return entry.experiment + ": " + entry.detector; }

}  // namespace stepbench
