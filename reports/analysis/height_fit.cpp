#include "reports/analysis/height_fit.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <vector>

#include "core/random.h"
#include "reports/analysis/peaked_fit.h"

namespace stepbench {
namespace {

using TestedHeights = std::vector<TestedHeight>;

TestedHeights CountByHeight(std::span<const HeightTrial> trials) {
  std::map<double, TestedHeight> by_height;
  for (const HeightTrial& trial : trials) {
    TestedHeight& height = by_height[trial.height_m];
    height.height_m = trial.height_m;
    height.passages = trial.passages;
    height.found += AnswerShare(trial.outcome.detected);
    height.false_alarms += AnswerShare(trial.outcome.false_alarm);
  }
  TestedHeights tested;
  for (const auto& [height_m, height] : by_height) {
    if (height.found.total > 0) {
      tested.push_back(height);
    }
  }
  return tested;
}

// The index of the first rate that is high enough, or else their number.
int FirstWorking(const std::vector<double>& rates) {
  const auto works = [](double rate) { return rate >= kWantedRate; };
  return static_cast<int>(std::ranges::find_if(rates, works) - rates.begin());
}

// What the bootstrap draws: each trial's hits at every height. Very many trials are dealt into
// fewer bundles, which are as independent of each other as trials are, and far quicker to draw.
std::vector<std::vector<Share>> BundleTrials(std::span<const HeightTrial> trials,
                                             const TestedHeights& tested) {
  constexpr int kMostBundles = 1000;
  std::map<int, std::vector<Share>> by_number;
  for (const HeightTrial& trial : trials) {
    if (trial.outcome.detected.has_value()) {
      std::vector<Share>& bundle = by_number[trial.Scene() % kMostBundles];
      bundle.resize(tested.size());
      bundle[std::ranges::lower_bound(tested, trial.height_m, {}, &TestedHeight::height_m) -
             tested.begin()] += AnswerShare(trial.outcome.detected);
    }
  }
  std::vector<std::vector<Share>> bundles;
  bundles.reserve(by_number.size());
  for (auto& [number, bundle] : by_number) {
    bundles.push_back(std::move(bundle));
  }
  return bundles;
}

// The 2.5th and 97.5th percentiles of `FirstWorking`.
std::pair<int, int> BootstrapFirstWorking(std::span<const HeightTrial> trials,
                                          const TestedHeights& tested) {
  constexpr int kDraws = 400;
  constexpr int kDrawsInTail = kDraws / 40;
  const std::vector<std::vector<Share>> bundles = BundleTrials(trials, tested);
  Random random = Random(0).Fork("bootstrap");
  std::vector<int> firsts(kDraws);
  std::vector<Share> shares;
  for (int& first : firsts) {
    shares.assign(tested.size(), {});
    for (std::size_t pick = 0; pick < bundles.size(); ++pick) {
      const std::vector<Share>& bundle = bundles[random.Below(static_cast<int>(bundles.size()))];
      for (std::size_t i = 0; i < shares.size(); ++i) {
        shares[i] += bundle[i];
      }
    }
    // A height with few trials may have none in a draw. It then keeps what was seen.
    for (std::size_t i = 0; i < shares.size(); ++i) {
      shares[i] = shares[i].total > 0 ? shares[i] : tested[i].found;
    }
    first = FirstWorking(PeakedFit(shares));
  }
  std::ranges::sort(firsts);
  return {firsts[kDrawsInTail - 1], firsts[kDraws - kDrawsInTail]};
}

// A run of hits has no spread to resample, so the bootstrap trusts it however short it is. The
// upper end therefore passes over heights that were tested less than others, and takes one step
// more if that brings it to a height that surely works.
int FirmUpperEnd(int end, const TestedHeights& tested) {
  const auto trials_of = [](const TestedHeight& height) { return height.found.total; };
  const std::int64_t most = trials_of(std::ranges::max(tested, {}, trials_of));
  while (end < std::ssize(tested) &&
         trials_of(tested[end]) < std::min<std::int64_t>(kTrialsToShowRate, most * 3 / 4)) {
    ++end;
  }
  const bool next_is_firmer =
      end + 1 < std::ssize(tested) && !tested[end].SurelyWorks() && tested[end + 1].SurelyWorks();
  return next_is_firmer ? end + 1 : end;
}

void AddInterval(std::span<const HeightTrial> trials, MinHeight& fit) {
  if (constexpr int kFewest = 4; trials.front().passages > 0 && trials.front().passages < kFewest) {
    return;  // So few passages show nothing of the spread between them.
  }
  const auto [lowest, highest] = BootstrapFirstWorking(trials, fit.tested);
  if (lowest > 0) {
    fit.low_m = fit.tested[lowest - 1].height_m;
  }
  if (const int end = FirmUpperEnd(highest, fit.tested); end < std::ssize(fit.tested)) {
    fit.high_m = fit.tested[end].height_m;
    fit.enough_trials = fit.tested[end].SurelyWorks();
  }
}

void AddCrossing(const std::vector<double>& rates, MinHeight& fit) {
  const int first = FirstWorking(rates);
  if (first == std::ssize(rates)) {
    fit.status = HeightStatus::kAboveRange;
    fit.enough_trials = std::ranges::all_of(fit.tested, &TestedHeight::SurelyFails);
  } else if (first == 0) {
    fit.status = HeightStatus::kBelowRange;
    fit.enough_trials = fit.tested.front().SurelyWorks();
  } else {
    fit.status = HeightStatus::kMeasured;
    fit.h90_m = std::lerp(fit.tested[first - 1].height_m, fit.tested[first].height_m,
                          (kWantedRate - rates[first - 1]) / (rates[first] - rates[first - 1]));
  }
}

// A dip that lapses could explain is not a fall.
std::optional<double> LastBeforeFall(const std::vector<double>& rates,
                                     const TestedHeights& tested) {
  int last = FirstWorking(rates);
  while (last + 1 < std::ssize(rates) && rates[last + 1] >= kWantedRate) {
    ++last;
  }
  for (int i = last + 1; i < std::ssize(tested); ++i) {
    if (tested[i].SurelyFails()) {
      return tested[last].height_m;
    }
  }
  return std::nullopt;
}

// A control serves every height of its trial, so a trial counts once, with its share of them.
std::optional<Estimate> RateOfControls(std::span<const HeightTrial> trials,
                                       std::optional<bool> TrialOutcome::* question) {
  std::map<int, Share> by_trial;
  for (const HeightTrial& trial : trials) {
    by_trial[trial.Scene()] += AnswerShare(trial.outcome.*question);
  }
  return RateOverScenes(by_trial);
}

void AddChanceRates(std::span<const HeightTrial> trials, int first_working, MinHeight& fit) {
  fit.false_stop_rate = RateOfControls(trials, &TrialOutcome::false_stop);
  fit.false_alarm_rate = RateOfControls(trials, &TrialOutcome::false_alarm);
  if (first_working < std::ssize(fit.tested)) {
    const std::optional<Estimate> there =
        WilsonRate(fit.tested[first_working].false_alarms, trials.front().passages);
    if (there && there->value > fit.false_alarm_rate.value_or(Estimate{}).value) {
      fit.false_alarm_rate = there;
    }
  }
}

}  // namespace

std::optional<MinHeight> FitMinHeight(std::span<const HeightTrial> trials) {
  MinHeight fit{.tested = CountByHeight(trials)};
  if (fit.tested.empty()) {
    return std::nullopt;
  }
  std::vector<Share> shares;
  for (const TestedHeight& height : fit.tested) {
    shares.push_back(height.found);
    fit.trials += static_cast<int>(height.found.total);
  }
  const std::vector<double> rates = PeakedFit(shares);

  AddChanceRates(trials, FirstWorking(rates), fit);
  const Estimate alarms = fit.false_alarm_rate.value_or(Estimate{});
  const Estimate stops = fit.false_stop_rate.value_or(Estimate{});
  if (alarms.value > kMostFalseAlarms || stops.value > kMostFalseStops) {
    fit.status = HeightStatus::kUnreliable;
    fit.enough_trials = alarms.low > kMostFalseAlarms || stops.low > kMostFalseStops;
    return fit;
  }
  AddInterval(trials, fit);
  AddCrossing(rates, fit);
  fit.works_to_m = LastBeforeFall(rates, fit.tested);
  return fit;
}

}  // namespace stepbench
