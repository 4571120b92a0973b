#include "reports/gate/limits.h"

#include <string>
#include <vector>

#include <fmt/format.h>

#include "reports/analysis/approach.h"
#include "reports/analysis/min_height.h"
#include "reports/analysis/permutation.h"
#include "reports/gate/scopes.h"

namespace stepbench {
namespace {

Finding ShownUnless(bool failed) { return failed ? Finding::kFailed : Finding::kShown; }

// The figure as reports give it: pooled or, for the first detection, the median trial's.
std::optional<double> EstimateIn(const Scope& scope, const FigureInfo& info) {
  Share sum;
  std::vector<double> values;
  for (const GateRow* row : scope.rows) {
    for (const Share& share : row->figures.at(info.figure)) {
      sum += share;
      if (const std::optional<double> value = info.ValueOf(share)) {
        values.push_back(*value);
      }
    }
  }
  return info.figure == Figure::kFirstDetection && !values.empty() ? ReachedByTenthsM(values, 5)
                                                                   : info.ValueOf(sum);
}

// A robot that stops for nothing also stops in time.
bool CriesWolf(const GateEntry& entry, const Scope& scope) {
  const auto in_scope = [&](const auto& axis) {
    return scope.rows.empty() || std::ranges::count(scope.rows.front()->condition, axis) > 0;
  };
  return std::ranges::any_of(
      ScopesAcrossHeights(entry, Figure::kFalseStop), [&](const Scope& controls) {
        return std::ranges::all_of(WithoutHeight(controls.rows.front()->condition), in_scope) &&
               EstimateIn(controls, InfoOf(Figure::kFalseStop)) > kMostFalseStops;
      });
}

void RequireFigure(const GateEntry& entry, const FigureInfo& info, double limit, Verdict& verdict) {
  std::vector<Scope> scopes = ScopesAcrossHeights(entry, info.figure);
  if (scopes.empty()) {
    scopes.push_back({"all conditions"});
  }
  for (const Scope& scope : scopes) {
    const std::optional<double> value = EstimateIn(scope, info);
    const bool unreliable = info.figure == Figure::kStop && CriesWolf(entry, scope);
    const bool met =
        value && !unreliable && (info.more_is_better ? *value >= limit : *value <= limit);
    verdict.checks.push_back(
        {.subject = SubjectOf(entry),
         .figure = fmt::format("required {}", info.label),
         .where = scope.name,
         .next = unreliable ? "unreliable" : info.Text(value),
         .rule = (info.more_is_better ? "at least " : "at most ") + info.Text(limit),
         .finding = ShownUnless(!met)});
  }
}

void RequireH90(const GateEntry& entry, double limit_m, Verdict& verdict) {
  constexpr double kRoundingM = 1e-9;
  const std::vector<GateHeight> unmeasured = {{.status = "not measured"}};
  for (const GateHeight& height : entry.heights.empty() ? unmeasured : entry.heights) {
    const std::optional<double> value_m = height.at_most_m;
    verdict.checks.push_back(
        {.subject = SubjectOf(entry),
         .figure = "required h90",
         .where = height.condition.empty() ? "all heights" : ConditionText(height.condition),
         .next = value_m ? fmt::format("{:.1f} mm ({})", *value_m * 1000, height.status)
                         : height.status,
         .rule = fmt::format("at most {:.1f} mm", limit_m * 1000),
         .finding = ShownUnless(!value_m || *value_m > limit_m + kRoundingM)});
  }
}

void RequireSafeSpeed(const GateEntry& entry, double limit_mps, Verdict& verdict) {
  const std::vector<GateSpeed> unmeasured = {{.status = "not measured: run `safe-speed`"}};
  for (const GateSpeed& speed : entry.speeds.empty() ? unmeasured : entry.speeds) {
    verdict.checks.push_back(
        {.subject = SubjectOf(entry),
         .figure = "required safe speed",
         .where = speed.condition.empty() ? "all speeds" : ConditionText(speed.condition),
         .next = speed.speed_mps ? fmt::format("{:g} m/s", *speed.speed_mps) : speed.status,
         .rule = fmt::format("at least {:g} m/s", limit_mps),
         .finding = ShownUnless(!(speed.speed_mps >= limit_mps))});
  }
}

void JudgeTail(const GateEntry& entry, const TimeRatio& time, double margin, Verdict& verdict) {
  constexpr double kFalseFailureChance = 0.005;
  constexpr double kStall = 2;
  if (!time.p95_ratio) {
    return;
  }
  Check check{.subject = SubjectOf(entry),
              .figure = "p95 time",
              .where = "in turns with " + time.against,
              .next = fmt::format("{:.2f}x", *time.p95_ratio),
              .change = fmt::format("{:+.0f}%", (*time.p95_ratio - 1) * 100),
              .rule = fmt::format("margin {:.3g}%", margin * 100),
              .finding = Finding::kShown};
  if (*time.p95_ratio > 1 + margin) {
    check.finding = time.p95_chance <= kFalseFailureChance ? Finding::kFailed : Finding::kUnsure;
    check.rule += ", " + ChanceText(time.p95_chance);
  }
  // In a short pass even a detector that stalls has too few slow frames to rule out chance.
  if (check.finding == Finding::kUnsure && *time.p95_ratio > kStall * (1 + margin) &&
      time.sequences < kSmallRun && verdict.Count(Finding::kFailed) == 0) {
    verdict.problems.push_back(fmt::format(
        "{} has far slower frames than {}, but {} sequences cannot rule out chance. Add trials.",
        SubjectOf(entry), time.against, time.sequences));
  }
  verdict.checks.push_back(check);
}

void ShowSeparateTime(const GateEntry& entry, const std::string& figure,
                      std::optional<double> base_ms, std::optional<double> next_ms,
                      std::optional<double> margin, Verdict& verdict) {
  if (!base_ms || !next_ms || *base_ms <= 0) {
    return;
  }
  const double slowdown = *next_ms / *base_ms - 1;
  verdict.checks.push_back(
      {.subject = SubjectOf(entry),
       .figure = figure,
       .where = "separate runs",
       .base = fmt::format("{:.2f} ms", *base_ms),
       .next = fmt::format("{:.2f} ms", *next_ms),
       .change = fmt::format("{:+.0f}%", slowdown * 100),
       .rule = margin ? fmt::format("margin {:.3g}%", *margin * 100) : "not judged",
       .finding = ShownUnless(margin && slowdown > *margin)});
}

}  // namespace

void JudgeRequirements(const GateEntry& entry, const GateRules& rules, Verdict& verdict) {
  if (const std::optional<double> limit_m = rules.HighestH90M()) {
    RequireH90(entry, *limit_m, verdict);
  }
  if (const std::optional<double> limit_mps = rules.LowestSafeSpeedMps()) {
    RequireSafeSpeed(entry, *limit_mps, verdict);
  }
  for (const FigureInfo& info : kFigures) {
    if (const std::optional<double> limit = rules.Requirement(info)) {
      RequireFigure(entry, info, *limit, verdict);
    }
  }
}

void JudgeInterleavedTime(const GateEntry& entry, const GateRules& rules, Verdict& verdict) {
  if (!entry.time) {
    return;
  }
  const TimeRatio& time = *entry.time;
  const bool beyond = !time.ratio || *time.ratio > 1 + rules.TimeMargin();
  if (beyond && !time.low) {
    verdict.problems.push_back(fmt::format(
        "{} shares {} timed sequences with {}, and ruling out chance takes 8. Add trials.",
        SubjectOf(entry), time.sequences, time.against));
  }
  if (!time.ratio) {
    return;
  }
  Check check{.subject = SubjectOf(entry),
              .figure = "time",
              .where = "in turns with " + time.against,
              .next = fmt::format("{:.2f}x", *time.ratio),
              .change = fmt::format("{:+.0f}%", (*time.ratio - 1) * 100),
              .rule = fmt::format("margin {:.3g}%", rules.TimeMargin() * 100),
              .finding = Finding::kShown};
  if (time.low && time.high) {
    check.rule += fmt::format(", 99% interval {:.2f}x to {:.2f}x", *time.low, *time.high);
  }
  if (beyond) {
    check.finding = time.low.value_or(0) > 1 ? Finding::kFailed : Finding::kUnsure;
  }
  verdict.checks.push_back(check);
  JudgeTail(entry, time, rules.TimeMargin() + rules.ExtraTailMargin(), verdict);
}

void ShowSeparateTimes(const GateEntry& base, const GateEntry& next, const GateRules& rules,
                       Verdict& verdict) {
  const std::optional<double> margin = rules.SeparateTimeMargin();
  ShowSeparateTime(next, "median time", base.median_ms, next.median_ms, margin, verdict);
  ShowSeparateTime(next, "p95 time", base.p95_ms, next.p95_ms,
                   margin ? *margin + rules.ExtraTailMargin() : margin, verdict);
}

}  // namespace stepbench
