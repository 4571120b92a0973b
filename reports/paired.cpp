#include "reports/paired.h"

#include <map>
#include <ranges>

#include <fmt/format.h>

#include "reports/outcome.h"

namespace stepbench {
namespace {

using Trials = std::vector<const TrialRecord*>;

// F1 is 2 TP / (2 TP + FP + FN), so it pools over trials as any ratio does.
Share F1Share(const TrialRecord& record) {
  Share share;
  for (const FrameRecord& frame : record.frames) {
    const FrameShares shares = SharesOf(frame, record.task);
    share += {shares.precision.count + shares.recall.count,
              shares.precision.total + shares.recall.total};
  }
  return share;
}

Share AsShare(std::optional<bool> outcome) {
  return {outcome.value_or(false) ? 1 : 0, outcome ? 1 : 0};
}

struct PairedFigure {
  std::string_view name;
  Share (*of)(const TrialRecord&);
  double better;  // 1 if more is better, and -1 if less is.
};

constexpr std::array kPairedFigures = {
    PairedFigure{"detected", [](const TrialRecord& r) { return AsShare(OutcomeOf(r).detected); },
                 1},
    PairedFigure{"F1", F1Share, 1},
    PairedFigure{"false stops",
                 [](const TrialRecord& r) { return AsShare(OutcomeOf(r).false_stop); }, -1}};

std::optional<Estimate> DifferenceIn(const PairedFigure& figure, const Trials& first,
                                     const Trials& second) {
  const auto shares = [&](const Trials& trials) {
    std::vector<Share> all(trials.size());
    std::ranges::transform(trials, all.begin(),
                           [&](const TrialRecord* r) { return figure.of(*r); });
    return all;
  };
  return first.size() == second.size() ? PairedDifference(shares(first), shares(second))
                                       : std::nullopt;
}

ExtraTable CompareTwo(const std::map<int, Trials>& first, const std::map<int, Trials>& second) {
  const TrialRecord& a = *first.begin()->second.front();
  const TrialRecord& b = *second.begin()->second.front();
  std::vector<std::string> axes;
  std::ranges::copy(std::views::keys(a.condition), std::back_inserter(axes));
  ExtraTable table{.title = fmt::format("{}: {} less {}, in points with 95% intervals",
                                        a.experiment, a.detector, b.detector),
                   .rows = {{fmt::to_string(fmt::join(axes, ", "))}}};
  for (const PairedFigure& figure : kPairedFigures) {
    table.rows[0].emplace_back(figure.name);
  }

  std::map<std::string, std::vector<std::string>> verdicts;
  for (const auto& [condition, trials] : first) {
    std::vector<std::string> values;
    for (const Value& value : std::views::values(trials.front()->condition)) {
      values.push_back(value.Text());
    }
    std::vector<std::string>& row =
        table.rows.emplace_back(1, fmt::to_string(fmt::join(values, "/")));
    bool first_leads = false;
    bool second_leads = false;
    for (const PairedFigure& figure : kPairedFigures) {
      const std::optional<Estimate> d = second.contains(condition)
                                            ? DifferenceIn(figure, trials, second.at(condition))
                                            : std::nullopt;
      row.push_back(d ? fmt::format("{:+.0f} ({:+.0f} to {:+.0f})", 100 * d->value, 100 * d->low,
                                    100 * d->high)
                      : "-");
      if (d && (d->low > 0 || d->high < 0)) {
        (d->value * figure.better > 0 ? first_leads : second_leads) = true;
      }
    }
    const std::string verdict =
        first_leads == second_leads
            ? (first_leads ? "Each leads on some figure" : "Neither is shown to be better")
            : (first_leads ? a.detector : b.detector) + " wins";
    verdicts[verdict].push_back(row.front());
  }
  for (const auto& [verdict, places] : verdicts) {
    table.notes.push_back(axes.empty() ? verdict + "."
                                       : fmt::format("{} at {} = {}.", verdict, table.rows[0][0],
                                                     fmt::join(places, ", ")));
  }
  return table;
}

}  // namespace

std::vector<ExtraTable> PairedDifferences(const std::vector<TrialRecord>& records) {
  std::map<int, std::map<int, std::map<int, Trials>>>
      by_experiment;  // Then detector and condition.
  for (const TrialRecord& record : records) {
    by_experiment[record.experiment_index][record.detector_index][record.condition_index].push_back(
        &record);
  }
  const auto task_of = [](const std::map<int, Trials>& detector) {
    return detector.begin()->second.front()->task;
  };
  std::vector<ExtraTable> tables;
  for (const auto& detectors : std::views::values(by_experiment)) {
    const std::map<int, Trials>& first = detectors.begin()->second;
    for (const auto& other : std::views::values(detectors) | std::views::drop(1)) {
      if (task_of(first) == task_of(other)) {
        tables.push_back(CompareTwo(first, other));
      }
    }
  }
  return tables;
}

}  // namespace stepbench
