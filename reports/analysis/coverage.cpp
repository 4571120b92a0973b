#include "reports/analysis/coverage.h"

#include <set>

#include <fmt/format.h>

#include "reports/analysis/drawn.h"

namespace stepbench {

std::vector<std::string> NotCovered(std::span<const TrialRecord* const> records) {
  if (records.front()->passages > 0 || records.front()->simulator_version == 0) {
    return {};
  }
  std::set<DrawnLevel> met;
  for (const TrialRecord* record : records) {
    for (DrawnLevel& level : LevelsOf(record->drawn)) {
      met.insert(std::move(level));
    }
  }
  // Any one of its levels covers a condition.
  static const std::vector<std::pair<std::string, std::vector<DrawnLevel>>> conditions = {
      {"rough ground", {{"ground", "rough"}}},
      {"wet ground", {{"wetness", "wet"}}},
      {"shiny floors", {{"gloss", "shiny"}}},
      {"puddles", {{"look_alike", "puddle"}}},
      {"leaves", {{"look_alike", "leaves"}}},
      {"grates", {{"look_alike", "grate"}}},
      {"low sun", {{"light", "sun"}}},
      {"dusk", {{"light", "dusk"}}},
      {"night", {{"light", "night"}}},
      {"small things",
       {{"obstacle", "sock"}, {"obstacle", "cable"}, {"obstacle", "toy"}, {"obstacle", "shoe"}}},
      {"stereo ghosts", {{"depth_method", "stereo"}}},
      {"rain, snow, fog, glass and things that move, which are never simulated", {}}};
  std::vector<std::string> missing;
  for (const auto& [name, levels] : conditions) {
    if (std::ranges::none_of(levels,
                             [&](const DrawnLevel& level) { return met.contains(level); })) {
      missing.push_back(name);
    }
  }
  return missing;
}

std::string NotCoveredSentence(const std::vector<std::string>& conditions) {
  return conditions.empty() ? "Not covered: any floor, light or weather that was not recorded."
                            : fmt::format("Not covered: {}.", fmt::join(conditions, "; "));
}

}  // namespace stepbench
