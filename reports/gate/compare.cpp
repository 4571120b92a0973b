#include "reports/gate/compare.h"

#include <algorithm>
#include <set>
#include <string>

#include <fmt/format.h>

#include "reports/gate/accuracy.h"
#include "reports/gate/limits.h"
#include "reports/gate/scopes.h"

namespace stepbench {
namespace {

// A lone experiment is named after its file, and the name of a file is no part of a suite.
const ExperimentIdentity* ExperimentIn(const Snapshot& side, const Snapshot& other,
                                       const std::string& name) {
  if (side.experiments.size() == 1 && other.experiments.size() == 1) {
    return &side.experiments.front();
  }
  const auto found = std::ranges::find(side.experiments, name, &ExperimentIdentity::name);
  return found == side.experiments.end() ? nullptr : &*found;
}

// A key that only one side knows, and leaves at its default, came with another version of the
// program. Whether the frames changed with it is for the simulator's version to say.
void AddDifferingKeys(const ExperimentIdentity& base, const ExperimentIdentity& next,
                      std::vector<std::string>& problems) {
  std::set<std::string> keys = base.given;
  keys.insert(next.given.begin(), next.given.end());
  for (const auto& [key, value] : base.settings) {
    if (next.settings.contains(key)) {
      keys.insert(key);
    }
  }
  for (const std::string& key : keys) {
    const auto value = [&](const ExperimentIdentity& side) {
      return side.settings.contains(key) ? side.settings.at(key) : "not set";
    };
    if (value(base) != value(next)) {
      problems.push_back(fmt::format("{}: {} is {} in BASE, but {} in NEW.", next.name, key,
                                     value(base), value(next)));
    }
  }
}

std::vector<std::string> SuiteDifferences(const Snapshot& base, const Snapshot& next) {
  std::vector<std::string> problems;
  if (base.simulator_version != next.simulator_version) {
    problems.push_back(fmt::format("The simulator's version is {} in BASE, but {} in NEW.",
                                   base.simulator_version, next.simulator_version));
  }
  for (const ExperimentIdentity& experiment : base.experiments) {
    if (const ExperimentIdentity* other = ExperimentIn(next, base, experiment.name)) {
      AddDifferingKeys(experiment, *other, problems);
    } else {
      problems.push_back(fmt::format("Only BASE has the experiment {}.", experiment.name));
    }
  }
  for (const ExperimentIdentity& experiment : next.experiments) {
    if (ExperimentIn(base, next, experiment.name) == nullptr) {
      problems.push_back(fmt::format("Only NEW has the experiment {}.", experiment.name));
    }
  }
  if (!problems.empty()) {
    problems.back() += " Run both alike, or make a new baseline.";
  }
  return problems;
}

std::vector<std::string> WhyNotComparable(const Snapshot& base, const Snapshot& next) {
  std::vector<std::string> problems;
  for (const auto& [name, side] : {std::pair("BASE", &base), std::pair("NEW", &next)}) {
    for (const std::string& gap : side->gaps) {
      problems.push_back(fmt::format("{} {}", name, gap));
    }
    if (side->gaps.empty() && (side->entries.empty() || side->experiments.empty())) {
      problems.push_back(fmt::format("{} is empty. Make it again.", name));
    }
  }
  return problems.empty() ? SuiteDifferences(base, next) : problems;
}

GateRules RulesFor(const std::string& experiment, const Snapshot& base, const Snapshot& next,
                   const GateKeys& overrides) {
  const auto keys = [](const ExperimentIdentity* identity) {
    return identity == nullptr ? GateKeys() : identity->gate;
  };
  return {keys(ExperimentIn(base, next, experiment)), keys(ExperimentIn(next, base, experiment)),
          overrides};
}

bool HasOneDetector(const Snapshot& side) {
  return std::ranges::count(side.entries, side.entries.front().detector, &GateEntry::detector) ==
         std::ssize(side.entries);
}

std::vector<EntryPair> PairEntries(const Snapshot& base, const Snapshot& next,
                                   const GateKeys& overrides, Verdict& verdict) {
  const bool any_name = HasOneDetector(base) && HasOneDetector(next);
  if (any_name && base.entries.front().detector != next.entries.front().detector) {
    verdict.notes.push_back(fmt::format("{} is compared with {} of BASE.",
                                        next.entries.front().detector,
                                        base.entries.front().detector));
  }
  std::vector<EntryPair> pairs;
  for (int b = 0; b < std::ssize(base.entries); ++b) {
    const GateEntry& entry = base.entries[b];
    const auto found = std::ranges::find_if(next.entries, [&](const GateEntry& other) {
      return (base.experiments.size() == 1 || other.experiment == entry.experiment) &&
             (any_name || other.detector == entry.detector);
    });
    if (found == next.entries.end()) {
      verdict.problems.push_back(fmt::format(
          "{} is missing from NEW. Run it too, or make a baseline without it.", SubjectOf(entry)));
    } else {
      pairs.push_back({b, static_cast<int>(found - next.entries.begin()),
                       RulesFor(entry.experiment, base, next, overrides)});
    }
  }
  return pairs;
}

}  // namespace

Verdict Compare(const Snapshot& base, const Snapshot& next, const GateKeys& overrides) {
  Verdict verdict{.problems = WhyNotComparable(base, next)};
  if (!verdict.problems.empty()) {
    return verdict;
  }
  for (const ExperimentIdentity& experiment : next.experiments) {
    if (const std::string set_up = experiment.SetUpText(); !set_up.empty()) {
      verdict.notes.push_back(fmt::format("{} simulates {}.", experiment.name, set_up));
    }
  }
  const std::vector<EntryPair> pairs = PairEntries(base, next, overrides, verdict);
  JudgeAccuracy(base, next, pairs, verdict);
  for (int n = 0; const GateEntry& entry : next.entries) {
    const GateRules rules = RulesFor(entry.experiment, base, next, overrides);
    JudgeRequirements(entry, rules, verdict);
    JudgeInterleavedTime(entry, rules, verdict);
    if (const auto pair = std::ranges::find(pairs, n++, &EntryPair::next); pair != pairs.end()) {
      ShowSeparateTimes(base.entries[pair->base], entry, rules, verdict);
    } else {
      verdict.notes.push_back(
          fmt::format("{} is not in BASE, so its accuracy is not compared.", SubjectOf(entry)));
    }
  }
  return verdict;
}

Verdict JudgeTimes(const Snapshot& run) {
  Verdict verdict;
  for (const GateEntry& entry : run.entries) {
    JudgeInterleavedTime(entry, RulesFor(entry.experiment, run, run, {}), verdict);
  }
  if (verdict.checks.empty() && verdict.problems.empty()) {
    verdict.problems.emplace_back("No detector was timed against another. Give at least two.");
  }
  return verdict;
}

}  // namespace stepbench
