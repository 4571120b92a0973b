#include "reports/analysis/paired.h"

#include <map>
#include <ranges>

#include <fmt/format.h>

#include "core/units.h"
#include "reports/analysis/outcome.h"
#include "reports/analysis/permutation.h"

namespace stepbench {
namespace {

constexpr double kFalseWinChance = 0.05;

using Trials = std::vector<const TrialRecord*>;
using TrialsByCondition = std::map<int, Trials>;

// What a trial adds to the figures.
struct Tally {
  Share detected;
  Share false_stop;
  Share precision;
  Share recall;  // In the task's own unit, which need not be precision's.

  Tally& operator+=(const Tally& other) {
    detected += other.detected;
    false_stop += other.false_stop;
    precision += other.precision;
    recall += other.recall;
    return *this;
  }
};

Tally TallyOf(const TrialRecord* record) {
  const TrialOutcome outcome = OutcomeOf(*record);
  Tally tally{AnswerShare(outcome.detected), AnswerShare(outcome.false_stop)};
  for (const FrameRecord& frame : record->frames) {
    const FrameShares shares = SharesOf(frame, record->task);
    tally.precision += shares.precision;
    tally.recall += shares.recall;
  }
  return tally;
}

std::optional<double> F1Of(const Tally& sum) {
  if (sum.recall.total == 0) {
    return std::nullopt;
  }
  return F1Score(sum.precision.Ratio().value_or(0), sum.recall.Ratio().value_or(0));
}

// F1 is no ratio of sums, so it is tested by each trial's first-order part in it. That is taken at
// the precision P and recall R of both sides together, where dF1 is R^2 dP + P^2 dR, to scale.
Share PartInF1(const Tally& trial, const Tally& both) {
  constexpr double kScale = 1e12;
  const double precision = both.precision.Ratio().value_or(0);
  const double recall = both.recall.Ratio().value_or(0);
  const auto shift = [](Share share, double ratio, Share all) {
    return (share.count - ratio * share.total) / std::max<std::int64_t>(all.total, 1);
  };
  return {
      std::llround(kScale * (Square(recall) * shift(trial.precision, precision, both.precision) +
                             Square(precision) * shift(trial.recall, recall, both.recall))),
      1};
}

struct PairedFigure {
  std::string_view name;
  std::optional<double> (*of)(const Tally& sum);
  Share (*tested)(const Tally& trial, const Tally& both);
  double better;  // 1 if more is better, and -1 if less is.
};

constexpr std::array kPairedFigures = {
    PairedFigure{"detected", [](const Tally& sum) { return sum.detected.Ratio(); },
                 [](const Tally& trial, const Tally&) { return trial.detected; }, 1},
    PairedFigure{"F1", F1Of, PartInF1, 1},
    PairedFigure{"false stops", [](const Tally& sum) { return sum.false_stop.Ratio(); },
                 [](const Tally& trial, const Tally&) { return trial.false_stop; }, -1}};

// Two detectors in one condition.
struct Duel {
  Condition condition;
  std::array<std::optional<Estimate>, kPairedFigures.size()> differences;
  // Where its tests start: for each figure, that the first detector leads, and that the second
  // does.
  std::size_t first_test = 0;
};

struct Match {
  const TrialRecord* first;
  const TrialRecord* second;
  std::vector<Duel> duels;
};

FigureOfTrials PooledFigure(const PairedFigure& figure, const std::vector<Tally>& tallies) {
  return [&](std::span<const int> picks) {
    Tally sum;
    for (const int pick : picks) {
      sum += tallies[pick];
    }
    return figure.of(sum);
  };
}

Duel Fight(const Trials& first, const Trials& second, std::vector<PairedTest>& tests) {
  std::vector<int> numbers;
  std::array<std::vector<Tally>, 2> sides;
  Tally both;
  for (const TrialRecord* record : first) {
    const auto other = std::ranges::lower_bound(second, record->trial, {}, &TrialRecord::trial);
    if (other != second.end() && (*other)->trial == record->trial) {
      const std::size_t place =
          std::ranges::lower_bound(numbers, record->Scene()) - numbers.begin();
      if (place == numbers.size()) {
        numbers.push_back(record->Scene());
      }
      for (int side = 0; const TrialRecord* one : {record, *other}) {
        const Tally tally = TallyOf(one);
        sides[side].resize(numbers.size());
        sides[side++][place] += tally;
        both += tally;
      }
    }
  }
  Duel duel{.condition = first.front()->condition, .first_test = tests.size()};
  for (int f = 0; const PairedFigure& figure : kPairedFigures) {
    duel.differences[f++] = PairedDifference(numbers.size(), PooledFigure(figure, sides[0]),
                                             PooledFigure(figure, sides[1]));
    PairedTest test{.base = std::vector<Share>(first.back()->trial + 1)};
    test.next = test.base;
    for (std::size_t i = 0; i < numbers.size(); ++i) {
      test.base[numbers[i]] = figure.tested(sides[0][i], both);
      test.next[numbers[i]] = figure.tested(sides[1][i], both);
    }
    for (const double leader : {1, -1}) {
      test.worse = -leader * figure.better;
      tests.push_back(test);
    }
  }
  return duel;
}

// Fills the row's figures and chance, and returns who wins.
std::string JudgeDuel(const Match& match, const Duel& duel, std::span<const double> p_values,
                      std::vector<std::string>& row) {
  std::array<bool, 2> leads = {};
  double least_p = 1;
  for (std::size_t f = 0; f < kPairedFigures.size(); ++f) {
    const std::optional<Estimate>& d = duel.differences[f];
    row.push_back(
        d ? fmt::format("{:+.0f} ({:+.0f} to {:+.0f})", 100 * d->value, 100 * d->low, 100 * d->high)
          : "-");
    if (d && d->value != 0) {
      const int leader = d->value * kPairedFigures[f].better > 0 ? 0 : 1;
      const double p = p_values[duel.first_test + 2 * f + leader];
      leads[leader] |= p <= kFalseWinChance;
      least_p = std::min(least_p, p);
    }
  }
  row.push_back(ChanceText(least_p));
  if (leads[0] == leads[1]) {
    return leads[0] ? "Each leads on some figure" : "Neither is shown to be better";
  }
  return (leads[0] ? match.first : match.second)->detector + " wins";
}

ExtraTable TableOf(const Match& match, std::span<const double> p_values) {
  const TrialRecord& a = *match.first;
  const std::string axes = fmt::to_string(fmt::join(std::views::keys(a.condition), ", "));
  ExtraTable table{
      .title = fmt::format("{}: {} less {}, in points with 95% intervals; only p allows "
                           "for the number of comparisons",
                           a.experiment, a.detector, match.second->detector),
      .rows = {{axes}}};
  for (const PairedFigure& figure : kPairedFigures) {
    table.rows[0].emplace_back(figure.name);
  }
  table.rows[0].emplace_back("chance");
  std::map<std::string, std::vector<std::string>> verdicts;
  for (const Duel& duel : match.duels) {
    std::vector<std::string> values;
    for (const Value& value : std::views::values(duel.condition)) {
      values.push_back(value.Text());
    }
    std::vector<std::string>& row =
        table.rows.emplace_back(1, fmt::to_string(fmt::join(values, "/")));
    const std::string verdict = JudgeDuel(match, duel, p_values, row);
    verdicts[verdict].push_back(row.front());
  }
  for (const auto& [verdict, places] : verdicts) {
    table.notes.push_back(
        axes.empty() ? verdict + "."
                     : fmt::format("{} at {} = {}.", verdict, axes, fmt::join(places, ", ")));
  }
  return table;
}

}  // namespace

std::vector<ExtraTable> PairedDifferences(const std::vector<TrialRecord>& records) {
  std::map<int, std::map<int, TrialsByCondition>> by_experiment;  // And then by detector.
  for (const TrialRecord& record : records) {
    by_experiment[record.experiment_index][record.detector_index][record.condition_index].push_back(
        &record);
  }
  std::vector<Match> matches;
  std::vector<PairedTest> tests;
  for (auto& detectors : std::views::values(by_experiment)) {
    const TrialsByCondition& first = detectors.begin()->second;
    for (TrialsByCondition& other : std::views::values(detectors) | std::views::drop(1)) {
      Match match{first.begin()->second.front(), other.begin()->second.front()};
      if (match.first->task == match.second->task) {
        for (const auto& [condition, trials] : first) {
          match.duels.push_back(Fight(trials, other[condition], tests));
        }
        matches.push_back(std::move(match));
      }
    }
  }
  const std::vector<double> p_values = FamilyWisePValues(tests);
  std::vector<ExtraTable> tables(matches.size());
  std::ranges::transform(matches, tables.begin(),
                         [&](const Match& match) { return TableOf(match, p_values); });
  return tables;
}

}  // namespace stepbench
