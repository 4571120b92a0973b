#include "reports/analysis/trouble.h"

#include <cmath>
#include <map>
#include <set>

#include <fmt/format.h>

#include "core/random.h"
#include "reports/analysis/drawn.h"
#include "reports/analysis/outcome.h"
#include "reports/analysis/permutation.h"

namespace stepbench {
namespace {

constexpr double kMostChance = 0.05;
constexpr int kShuffles = 1999;
constexpr int kMostFindings = 3;

// One scene in all the conditions that played it.
struct SceneTally {
  std::vector<DrawnLevel> levels;  // Those that it had in all of them: the rest were swept.
  std::vector<std::pair<int, bool>> failed;  // By condition.
};

std::vector<SceneTally> TallyScenes(std::span<const TrialRecord* const> records, bool false_stops) {
  std::map<int, SceneTally> scenes;
  std::set<std::pair<int, int>> controls;
  for (const TrialRecord* record : records) {
    const TrialOutcome outcome = OutcomeOf(*record);
    if (false_stops
            ? !outcome.false_stop || !controls.emplace(record->control_index, record->trial).second
            : !outcome.detected || record->passable) {
      continue;
    }
    std::vector<DrawnLevel> levels = LevelsOf(record->drawn);
    // A control has no obstacle.
    std::erase_if(levels,
                  [&](const auto& level) { return false_stops && level.drawn == "obstacle"; });
    SceneTally& scene = scenes.try_emplace(record->trial, levels).first->second;
    std::erase_if(scene.levels,
                  [&](const auto& level) { return std::ranges::count(levels, level) == 0; });
    scene.failed.emplace_back(false_stops ? record->control_index : record->condition_index,
                              false_stops ? *outcome.false_stop : !*outcome.detected);
  }
  const auto tallies = std::views::values(scenes);
  return {tallies.begin(), tallies.end()};
}

// How many more failures each scene had than an average one would have had in its conditions.
std::vector<double> Excesses(const std::vector<SceneTally>& scenes) {
  std::map<int, Share> by_condition;
  for (const SceneTally& scene : scenes) {
    for (const auto& [condition, failed] : scene.failed) {
      by_condition[condition] += AnswerShare(failed);
    }
  }
  std::vector<double> excesses;
  for (const SceneTally& scene : scenes) {
    double& excess = excesses.emplace_back(0);
    for (const auto& [condition, failed] : scene.failed) {
      excess += (failed ? 1 : 0) - *by_condition[condition].Ratio();
    }
  }
  return excesses;
}

using Members = std::map<DrawnLevel, std::vector<int>>;

// The level whose scenes have the greatest excess, in units of what its size would give by chance.
std::pair<Members::const_iterator, double> WorstLevel(const Members& levels,
                                                      const std::vector<double>& excesses) {
  std::pair worst(levels.end(), 1e-9);
  for (auto level = levels.begin(); level != levels.end(); ++level) {
    double sum = 0;
    for (const int scene : level->second) {
      sum += excesses[scene];
    }
    const auto size = static_cast<double>(level->second.size());
    const double score = sum / std::sqrt(size * (static_cast<double>(excesses.size()) - size));
    worst = score > worst.second ? std::pair(level, score) : worst;
  }
  return worst;
}

// Deals the outcomes out among the scenes afresh, and counts how often some level looks as bad.
double ChanceOfScore(double score, const Members& levels, std::vector<double> excesses) {
  Random random(0);
  int as_bad = 1;
  for (int shuffle = 0; shuffle < kShuffles && as_bad <= kMostChance * (kShuffles + 1); ++shuffle) {
    for (int i = static_cast<int>(excesses.size()) - 1; i > 0; --i) {
      std::swap(excesses[i], excesses[random.Below(i + 1)]);
    }
    as_bad += WorstLevel(levels, excesses).second > score - 1e-9 ? 1 : 0;
  }
  return as_bad / (kShuffles + 1.0);
}

// Removes the scenes in which it was found, lest what goes with it be blamed as well.
std::optional<Trouble> TakeWorstTrouble(std::vector<SceneTally>& scenes) {
  Members levels;
  for (int index = 0; index < std::ssize(scenes); ++index) {
    for (const DrawnLevel& level : scenes[index].levels) {
      levels[level].push_back(index);
    }
  }
  std::erase_if(levels, [&](const auto& level) {
    return level.second.size() < 3 || level.second.size() == scenes.size();
  });
  const std::vector<double> excesses = Excesses(scenes);
  const auto [worst, score] = WorstLevel(levels, excesses);
  const double p_value = worst == levels.end() ? 1 : ChanceOfScore(score, levels, excesses);
  if (p_value > kMostChance) {
    return std::nullopt;
  }
  const DrawnLevel& level = worst->first;
  Trouble trouble{.drawn = level.drawn, .level = level.level, .p_value = p_value};
  const auto is_there = [&](const SceneTally& scene) {
    return std::ranges::count(scene.levels, level) > 0;
  };
  for (const SceneTally& scene : scenes) {
    for (const auto& [condition, failed] : scene.failed) {
      trouble.trials += AnswerShare(is_there(scene));
      trouble.failures += failed ? AnswerShare(is_there(scene)) : Share();
    }
  }
  std::erase_if(scenes, is_there);
  return trouble;
}

}  // namespace

std::string Trouble::Sentence() const {
  return fmt::format("{} of its {}{} {} were {}, against {} of {} {} ({}).", failures.count,
                     of_rest ? "other " : "", failures.total,
                     false_stops ? "false stops" : "misses", DrawnLevel{drawn, level}.Where(),
                     trials.count, trials.total, false_stops ? "controls" : "trials",
                     ChanceText(p_value));
}

std::vector<Trouble> FindTrouble(std::span<const TrialRecord* const> records) {
  std::vector<Trouble> troubles;
  if (records.empty() || records.front()->passages > 0) {  // Its trials are not independent.
    return troubles;
  }
  for (const bool false_stops : {true, false}) {
    std::vector<SceneTally> scenes = TallyScenes(records, false_stops);
    for (int rank = 0; rank < kMostFindings; ++rank) {
      std::optional<Trouble> trouble = TakeWorstTrouble(scenes);
      if (!trouble) {
        break;
      }
      trouble->false_stops = false_stops;
      trouble->of_rest = rank > 0;
      troubles.push_back(*trouble);
    }
  }
  return troubles;
}

}  // namespace stepbench
