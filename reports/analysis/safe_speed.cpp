#include "reports/analysis/safe_speed.h"

#include <cmath>

#include <fmt/format.h>

#include "reports/analysis/min_height.h"
#include "reports/analysis/outcome.h"

namespace stepbench {
namespace {

bool IsShown(const SpeedClaim& claim, const TestedSpeed& one, const TestedSpeeds& all) {
  return std::ranges::any_of(one.stopped, [&](const auto& entry) {
    const int attempt = entry.first;
    const auto speeds = std::ranges::count_if(
        all, [&](const auto& other) { return other.second.stopped.contains(attempt); });
    return attempt >= 0 && attempt < SpeedClaim::kAttempts &&
           claim.TrialsNeeded(entry.second, attempt, static_cast<int>(speeds)) <= 0;
  });
}

}  // namespace

int SpeedClaim::AttemptOf(int scene) const {
  return scene < kScouts ? -1 : (scene - kScouts) / BlockSize();
}

// Wald's test of the share against one with a twentieth of its failures. Its likelihood ratio ever
// reaches 1 / risk with a chance of at most the risk, so it may be looked at after every trial.
int SpeedClaim::TrialsNeeded(Share stopped, int attempt, int speeds) const {
  constexpr double kBetter = 20;
  const double risk = 0.05 / speeds / std::pow(2, std::min(attempt + 1, kAttempts - 1));
  const double per_stop = std::log((1 - (1 - share) / kBetter) / share);
  const auto failures = static_cast<double>(stopped.total - stopped.count);
  return static_cast<int>(std::ceil((failures * std::log(kBetter) - std::log(risk)) / per_stop)) -
         static_cast<int>(stopped.count);
}

Share TestedSpeed::Total() const {
  Share total;
  for (const auto& [attempt, share] : stopped) {
    total += share;
  }
  return total;
}

void AddTrial(const SpeedClaim& claim, const TrialRecord& record, TestedSpeed& tested) {
  const TrialOutcome outcome = OutcomeOf(record);
  tested.stopped[claim.AttemptOf(record.trial)] += AnswerShare(outcome.stopped);
  // A robot whose detector fails cannot drive on either.
  const bool failed = std::ranges::any_of(
      record.control_frames, [](const FrameRecord& frame) { return !frame.failure.empty(); });
  tested.false_stops += AnswerShare(failed ? true : outcome.false_stop);
}

SafeSpeed SafeSpeed::Of(const SpeedClaim& claim, const TestedSpeeds& tested) {
  SafeSpeed safe{.claim = claim};
  double nearest = -1;
  for (const auto& [speed_mps, one] : tested) {
    const Share total = one.Total();
    const Estimate rate = WilsonRate(total).value_or(Estimate{0, 0, 1});
    const bool shown = IsShown(claim, one, tested);
    safe.trials += static_cast<int>(total.total);
    if (shown || (!safe.speed_mps && rate.low >= nearest)) {
      nearest = rate.low;
      safe.at_mps = speed_mps;
      safe.stopped = total;
      safe.false_stops = one.false_stops;
    }
    if (shown) {
      safe.speed_mps = speed_mps;
      safe.too_fast_mps.reset();
    } else if (rate.high < claim.share && !safe.too_fast_mps) {
      safe.too_fast_mps = speed_mps;
    }
  }
  if (safe.false_stops.Ratio() > kMostFalseStops) {
    safe.status = kUnreliable;
    safe.speed_mps.reset();
  } else if (safe.speed_mps) {
    safe.status = safe.speed_mps == tested.rbegin()->first ? kAboveRange : kMeasured;
  }
  return safe;
}

std::string_view SafeSpeed::StatusName() const {
  return std::array{"measured", "above-range", "not-shown", "unreliable"}[status];
}

std::string SafeSpeed::Sentence() const {
  const std::string record =
      fmt::format("{} of {} trials, and falsely in {} of {} controls", stopped.count, stopped.total,
                  false_stops.count, false_stops.total);
  if (status == kUnreliable) {
    return fmt::format(
        "{} is unreliable, so it has no safe speed: at {:g} m/s it stops for nothing, or fails, in "
        "{} of {} "
        "controls.",
        detector, at_mps, false_stops.count, false_stops.total);
  }
  if (trials == 0) {
    return fmt::format("{} has no safe speed here: the robot never drives into the hazard.",
                       detector);
  }
  if (status == kNotShown) {
    return fmt::format(
        "{} has no safe speed that these trials show for {:g}%. At best, at {:g} m/s, it stopped "
        "in {}. "
        "That takes {} stops on fresh scenes at one speed, and many more after each failure.",
        detector, 100 * claim.share, at_mps, record, claim.TrialsNeeded());
  }
  return fmt::format(
      "{} stops the robot in {:g}% of trials at {:g} m/s{}, with 95% confidence. It stopped in {}; "
      "the claim took at least {} stops.",
      detector, 100 * claim.share, at_mps, status == kAboveRange ? ", the highest tested" : "",
      record, claim.TrialsNeeded());
}

std::vector<SafeSpeed> SafeSpeeds(const std::vector<TrialRecord>& records,
                                  const std::vector<ExperimentIdentity>& experiments) {
  struct Point {
    SafeSpeed names;
    int first_condition = 0;
    TestedSpeeds tested;
  };
  std::map<std::tuple<int, int, std::string>, Point> points;
  for (const TrialRecord& record : records) {
    const auto experiment =
        std::ranges::find(experiments, record.experiment, &ExperimentIdentity::name);
    Condition others = record.condition;
    const auto speed = std::ranges::find(others, kSpeedKey, &Condition::value_type::first);
    if (experiment == experiments.end() ||
        !experiment->given.contains(std::string(kSafeShareKey)) || speed == others.end()) {
      continue;
    }
    const double speed_mps = speed->second.Number().value();
    others.erase(speed);
    const SpeedClaim claim{std::stod(experiment->settings.at(std::string(kSafeShareKey)))};
    const Point first{{record.experiment, record.detector, others, claim}, record.condition_index};
    Point& point =
        points
            .try_emplace({record.experiment_index, record.detector_index, ConditionText(others)},
                         first)
            .first->second;
    AddTrial(claim, record, point.tested[speed_mps]);
  }
  std::map<std::array<int, 3>, SafeSpeed> in_order;
  for (const auto& [key, point] : points) {
    SafeSpeed& safe = in_order[{std::get<0>(key), std::get<1>(key), point.first_condition}] =
        SafeSpeed::Of(point.names.claim, point.tested);
    safe.experiment = point.names.experiment;
    safe.detector = point.names.detector;
    safe.condition = point.names.condition;
  }
  const auto speeds = std::views::values(in_order);
  return {speeds.begin(), speeds.end()};
}

}  // namespace stepbench
