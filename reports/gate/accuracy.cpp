#include "reports/gate/accuracy.h"

#include <algorithm>
#include <functional>
#include <string>

#include <fmt/format.h>

#include "reports/analysis/permutation.h"
#include "reports/gate/scopes.h"

namespace stepbench {
namespace {

constexpr double kFalseFailureChance = 0.01;
// There are many parts and few wholes, and a slight, broad decline shows only in a whole.
constexpr double kHandicapOfParts = 0.5;

// What a test is about.
struct TestTopic {
  const EntryPair* pair;
  const FigureInfo* info;
  Scope scope;  // Of BASE.
};

const GateRow* Counterpart(const GateRow& row, const GateEntry& entry) {
  const auto height = [](const GateRow& of) {
    const auto axis = std::ranges::find(of.condition, kHeightKey, &Condition::value_type::first);
    return axis == of.condition.end() ? std::nullopt : axis->second.Number();
  };
  const auto found = std::ranges::find_if(entry.rows, [&](const GateRow& other) {
    return other.control == row.control && other.index == row.index && height(other) == height(row);
  });
  return found == entry.rows.end() ? nullptr : &*found;
}

PairedTest PairTrials(const FigureInfo& info, const std::vector<const GateRow*>& rows,
                      const GateEntry& next) {
  PairedTest test{.worse = info.more_is_better ? -1.0 : 1.0};
  for (const GateRow* row : rows) {
    const GateRow* other = Counterpart(*row, next);
    const int trials = other == nullptr ? 0 : row->TrialCount();
    test.base.resize(std::max<std::size_t>(test.base.size(), trials));
    test.next.resize(test.base.size());
    for (int trial = 0; trial < trials; ++trial) {
      if (row->Played(trial) && other->Played(trial)) {
        test.base[trial] += row->At(info.figure, trial);
        test.next[trial] += other->At(info.figure, trial);
      }
    }
  }
  return test;
}

void CheckPairing(const GateEntry& base, const GateEntry& next, Verdict& verdict) {
  int paired = 0;
  int unpaired = 0;
  for (const GateRow& row : base.rows) {
    const GateRow* other = Counterpart(row, next);
    if (other != nullptr && row.applicable && !other->applicable && !row.control) {
      verdict.problems.push_back(
          fmt::format("{} no longer applies at [{}]. If that is meant, make a new baseline.",
                      SubjectOf(next), ConditionText(row.condition)));
    }
    for (int trial = 0; trial < row.TrialCount(); ++trial) {
      if (row.Played(trial)) {
        ++(other != nullptr && other->Played(trial) ? paired : unpaired);
      }
    }
  }
  if (paired == 0 && unpaired > 0) {
    verdict.problems.push_back(fmt::format("{} has no trial in both runs.", SubjectOf(next)));
  } else if (unpaired > 0) {
    verdict.problems.push_back(
        fmt::format("{}: NEW did not play {} of BASE's {} sequences. `min-height` chooses its own, "
                    "so gate on `run`.",
                    SubjectOf(next), unpaired, paired + unpaired));
  }
  if (base.task != next.task) {
    verdict.notes.push_back(
        fmt::format("{} changed its task, so only rates of trials are compared.", SubjectOf(next)));
  }
}

std::optional<double> PooledValue(const FigureInfo& info, const std::vector<Share>& trials) {
  Share sum;
  for (const Share& share : trials) {
    sum += share;
  }
  return info.ValueOf(sum);
}

Check CheckOfTest(const TestTopic& topic, const PairedTest& test, double p_value) {
  const FigureInfo& info = *topic.info;
  const double margin = topic.pair->rules.Margin(info);
  const std::optional<double> before = PooledValue(info, test.base);
  const std::optional<double> after = PooledValue(info, test.next);
  Check check{.figure = std::string(info.label),
              .where = topic.scope.name,
              .base = info.Text(before),
              .next = info.Text(after),
              .rule = "margin " + info.DifferenceText(margin).substr(1)};
  if (!before || !after) {
    return check;
  }
  check.change = info.DifferenceText(*after - *before);
  if (test.BeyondMargin()) {
    check.finding = p_value <= kFalseFailureChance ? Finding::kFailed : Finding::kUnsure;
    check.rule += ", " + ChanceText(p_value);
  } else if (test.worse * (*before - *after) > margin) {
    check.finding = Finding::kBetter;
  }
  return check;
}

// The trials that did most to fail a test, each in the row where it did most.
void AddWorseTrials(const TestTopic& topic, const GateEntry& next,
                    std::vector<WorseTrial>& trials) {
  constexpr int kPerCheck = 2;
  std::vector<std::pair<double, WorseTrial>> ranked;
  for (const GateRow* row : topic.scope.rows) {
    for (int trial = 0; const double part : PairTrials(*topic.info, {row}, next).Worsening()) {
      ranked.push_back({part,
                        {topic.pair->base, topic.pair->next, topic.info->figure, row->control,
                         row->index, trial++}});
    }
  }
  std::ranges::stable_sort(ranked, std::greater(), &decltype(ranked)::value_type::first);
  for (int i = 0; i < kPerCheck && i < std::ssize(ranked) && ranked[i].first > 0; ++i) {
    trials.push_back(ranked[i].second);
  }
}

// In a small run even a collapse may fall short of the evidence needed, and must not pass for that.
bool CannotTell(const PairedTest& test) {
  constexpr int kFewestTrials = 7;  // Six that all get worse do so by chance once in 64 times.
  const auto trials = std::ranges::count_if(test.base, [](Share share) { return share.total > 0; });
  const auto better = std::ranges::count_if(test.Worsening(), [](double part) { return part < 0; });
  return std::ssize(test.base) < kSmallRun && test.handicap == 0 &&
         (trials < kFewestTrials || better == 0);
}

}  // namespace

void JudgeAccuracy(const Snapshot& base, const Snapshot& next, const std::vector<EntryPair>& pairs,
                   Verdict& verdict) {
  std::vector<TestTopic> topics;
  std::vector<PairedTest> tests;
  for (const EntryPair& pair : pairs) {
    const GateEntry& before = base.entries[pair.base];
    const GateEntry& after = next.entries[pair.next];
    CheckPairing(before, after, verdict);
    for (const FigureInfo& info : kFigures) {
      if (before.task != after.task && !info.of_trials) {
        continue;
      }
      for (int place = 0; const Scope& scope : AllScopes(before, info.figure)) {
        topics.push_back({&pair, &info, scope});
        PairedTest& test = tests.emplace_back(PairTrials(info, scope.rows, after));
        test.margin = pair.rules.Margin(info) / info.Unit();
        test.handicap = place++ == 0 ? 0 : kHandicapOfParts;
      }
    }
  }
  if (tests.empty() && verdict.problems.empty()) {
    verdict.problems.emplace_back("The runs have no figure to compare.");
  }

  const std::vector<double> p_values = FamilyWisePValues(tests);
  bool undecided = false;
  for (std::size_t i = 0; i < tests.size(); ++i) {
    const GateEntry& entry = next.entries[topics[i].pair->next];
    Check& check = verdict.checks.emplace_back(CheckOfTest(topics[i], tests[i], p_values[i]));
    check.subject = SubjectOf(entry);
    if (check.finding == Finding::kFailed) {
      AddWorseTrials(topics[i], entry, verdict.worse_trials);
    }
    undecided |= check.finding == Finding::kUnsure && CannotTell(tests[i]);
  }
  if (undecided && verdict.Count(Finding::kFailed) == 0) {
    verdict.problems.emplace_back(
        "Figures got worse, but the trials are too few to rule out chance. Run both sides with "
        "more; the suite `gate` has 60.");
  }
}

}  // namespace stepbench
