#include "bench/search/height_search.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <set>

namespace stepbench {
namespace {

constexpr int kScoutHeights = 5;
constexpr int kScoutTrials = 4;
constexpr int kConfirmTrials = 12;  // Three such rounds can show 90%.
constexpr double kHeightSlackM = 1e-9;

// Counted in micrometres, so that each height is the number that its decimal digits say.
std::vector<double> HeightLadder(const HeightSearchOptions& options) {
  constexpr double kPerMetre = 1e6;
  int step = 0;
  for (int decade = 100; decade < kPerMetre; decade *= 10) {
    for (const int round_step : {decade, 2 * decade, 5 * decade / 2, 5 * decade}) {
      step = 2 * round_step <= std::round(options.width_m * kPerMetre) ? round_step : step;
    }
  }
  const auto [low_m, high_m] = options.range_m;
  std::vector<double> ladder_m = {low_m};
  for (int height = step; height / kPerMetre < high_m; height += step) {
    if (height / kPerMetre > low_m) {
      ladder_m.push_back(height / kPerMetre);
    }
  }
  ladder_m.push_back(high_m);
  return ladder_m;
}

// Of equal ones, the highest.
std::size_t BestTested(const MinHeight& fit) {
  const auto rate = [](const TestedHeight& height) { return height.found.Ratio(); };
  return fit.tested.rend() - 1 -
         std::ranges::max_element(fit.tested.rbegin(), fit.tested.rend(), {}, rate);
}

// Whether a height's rate looks so near 90% that it would take long to tell which side it is on.
bool IsCloseCall(const MinHeight& fit, double height_m, Range close) {
  const auto height = std::ranges::find(fit.tested, height_m, &TestedHeight::height_m);
  if (height == fit.tested.end() || height->found.total < kConfirmTrials) {
    return false;
  }
  const double rate = height->found.Ratio().value_or(0);
  return rate >= close.low && rate <= close.high;
}

}  // namespace

HeightSearch::HeightSearch(const HeightSearchOptions& options)
    : options_(options), ladder_m_(HeightLadder(options)) {}

HeightRound HeightSearch::FirstRound() const {
  const auto [low_m, high_m] = options_.range_m;
  std::set<int> rungs;
  for (int i = 0; i < kScoutHeights; ++i) {
    rungs.insert(NearestRung(low_m * std::pow(high_m / low_m, i / (kScoutHeights - 1.0))));
  }
  return {{rungs.begin(), rungs.end()}, std::min(kScoutTrials, options_.max_trials)};
}

HeightRound HeightSearch::NextRound(const std::vector<MinHeight>& fits, int spent) const {
  if (spent >= options_.max_trials) {
    return {};
  }
  std::set<int> scouted;
  std::set<int> confirmed;
  for (const MinHeight& fit : fits) {
    std::ranges::copy(RungsToScout(fit), std::inserter(scouted, scouted.end()));
    if (!IsSettled(fit)) {
      std::ranges::copy(RungsToConfirm(fit), std::inserter(confirmed, confirmed.end()));
    }
  }
  // Rounds grow, because every look at the interval is a chance to stop on luck.
  const int trials = scouted.empty() ? std::max(kConfirmTrials, spent / 4) : kScoutTrials;
  const std::set<int>& rungs = scouted.empty() ? confirmed : scouted;
  return {{rungs.begin(), rungs.end()}, std::min(trials, options_.max_trials - spent)};
}

bool HeightSearch::IsSettled(const MinHeight& fit) const {
  const bool narrow =
      fit.low_m && fit.high_m && *fit.high_m - *fit.low_m <= options_.width_m + kHeightSlackM;
  return fit.enough_trials && (narrow || fit.status != HeightStatus::kMeasured);
}

int HeightSearch::NearestRung(double height_m) const {
  const auto distance = [&](double rung_m) { return std::abs(rung_m - height_m); };
  return static_cast<int>(std::ranges::min_element(ladder_m_, {}, distance) - ladder_m_.begin());
}

// Up to two, which cut the gap in three.
std::vector<int> HeightSearch::RungsBetween(double low_m, double high_m) const {
  const int low = NearestRung(low_m);
  const int high = NearestRung(high_m);
  const int third = (high - low + 1) / 3;
  return third > 0 ? std::vector{low + third, high - third} : std::vector<int>{};
}

// Untested heights where the answer may hide: at the crossing, and where detection falls again.
// Without a crossing, on both sides of the best height, since a detector may work in a narrow band.
std::vector<int> HeightSearch::RungsToScout(const MinHeight& fit) const {
  const std::size_t best = BestTested(fit);
  const bool has_peak = fit.status == HeightStatus::kAboveRange && fit.tested[best].found.count > 0;
  std::vector<int> rungs;
  for (std::size_t i = 1; i < fit.tested.size(); ++i) {
    const double low_m = fit.tested[i - 1].height_m;
    const double high_m = fit.tested[i].height_m;
    const bool at_crossing = fit.h90_m > low_m && fit.h90_m <= high_m && !IsSettled(fit);
    const bool at_peak = has_peak && (i == best || i == best + 1);
    const bool wide = high_m - low_m > options_.width_m + kHeightSlackM;
    if (at_crossing || (wide && (at_peak || fit.works_to_m == low_m))) {
      std::ranges::copy(RungsBetween(low_m, high_m), std::back_inserter(rungs));
    }
  }
  return rungs;
}

std::vector<int> HeightSearch::RungsToConfirm(const MinHeight& fit) const {
  if (fit.h90_m) {
    return RungsAroundCrossing(fit, *fit.h90_m);
  }
  if (fit.status == HeightStatus::kBelowRange) {
    return {0};
  }
  // The heights that may work. An unreliable detector's false alarms are judged at the first.
  constexpr std::size_t kMostHeights = 3;
  std::vector<int> rungs;
  for (const TestedHeight& height : fit.tested) {
    if (!height.SurelyFails() && rungs.size() < kMostHeights) {
      rungs.push_back(NearestRung(height.height_m));
    }
  }
  rungs.push_back(NearestRung(fit.tested[BestTested(fit)].height_m));
  return rungs;
}

// The two heights that would be the ends of an interval of the wanted width. Where one is a close
// call, a height further out is tried first, so that a spent budget still leaves an interval.
std::vector<int> HeightSearch::RungsAroundCrossing(const MinHeight& fit, double h90_m) const {
  constexpr Range kCloseBelow = {0.85, 1};
  constexpr Range kCloseAbove = {0, 0.93};
  const int top = static_cast<int>(ladder_m_.size()) - 1;
  const int sure_low = fit.low_m ? NearestRung(*fit.low_m) : -1;
  const int sure_high = fit.high_m && fit.enough_trials ? NearestRung(*fit.high_m) : top + 1;

  int low = std::clamp(NearestRung(h90_m - options_.width_m / 2), sure_low, top);
  int high = low;
  while (high < top && ladder_m_[high + 1] - ladder_m_[low] <= options_.width_m + kHeightSlackM) {
    ++high;
  }
  const int middle = (low + high) / 2;
  while (low - 1 > sure_low && IsCloseCall(fit, ladder_m_[low], kCloseBelow)) {
    --low;
  }
  while (high + 1 < sure_high && IsCloseCall(fit, ladder_m_[high], kCloseAbove)) {
    ++high;
  }

  std::vector<int> rungs;
  for (const int rung : {low, middle, high}) {
    if (rung > sure_low && rung < sure_high) {
      rungs.push_back(rung);
    }
  }
  return rungs.empty() ? std::vector{NearestRung(h90_m)} : rungs;
}

}  // namespace stepbench
