#include "bench/search/speed_search.h"

#include <cmath>

#include <fmt/format.h>

#include "reports/analysis/min_height.h"

namespace stepbench {
namespace {

constexpr int kScoutBatch = 12;
constexpr int kAttemptBatch = 60;

}  // namespace

SpeedSearch::SpeedSearch(const SpeedSearchOptions& options) : claim_{options.share} {
  const auto [low_mps, high_mps] = options.range_mps;
  const int steps =
      static_cast<int>(std::ceil(std::log(high_mps / low_mps) / std::log1p(options.step)));
  for (int step = 0; step <= steps; ++step) {
    const double speed_mps = std::stod(
        fmt::format("{:.3g}", low_mps * std::pow(high_mps / low_mps, 1.0 * step / steps)));
    if (ladder_mps_.empty() || speed_mps > ladder_mps_.back()) {
      ladder_mps_.push_back(speed_mps);
    }
  }
}

Share SpeedSearch::StoppedAt(const TestedSpeeds& tested, int rung, int attempt) const {
  const auto found = tested.find(ladder_mps_[rung]);
  return found != tested.end() && found->second.stopped.contains(attempt)
             ? found->second.stopped.at(attempt)
             : Share();
}

std::optional<SpeedRound> SpeedSearch::Scout(const TestedSpeeds& tested) {
  const auto failures = [&](int rung) {
    const Share stopped = StoppedAt(tested, rung, -1);
    return stopped.total - stopped.count;
  };
  // A scene that fails even at the lowest speed may be the one in a hundred.
  const auto expected = static_cast<std::int64_t>((1 - claim_.share) * SpeedClaim::kScouts / 2);
  const std::int64_t allowed = std::clamp(failures(0), expected, expected + 1);
  int works = -1;
  int fails = static_cast<int>(ladder_mps_.size());
  while (fails - works > 1) {
    const int rung = (works + fails) / 2;
    const auto played = static_cast<int>(StoppedAt(tested, rung, -1).total);
    if (failures(rung) > (rung == 0 ? expected + 1 : allowed)) {
      fails = rung;
    } else if (played < SpeedClaim::kScouts) {
      return SpeedRound{rung, -1, std::min(2 * played + kScoutBatch, SpeedClaim::kScouts)};
    } else {
      works = rung;
    }
  }
  rung_ = works;
  attempt_ = works < 0 ? SpeedClaim::kAttempts : 0;
  return std::nullopt;
}

std::optional<SpeedRound> SpeedSearch::Next(const TestedSpeeds& tested) {
  const SafeSpeed so_far = SafeSpeed::Of(claim_, tested);
  const bool cries_wolf = WilsonRate(so_far.false_stops).value_or(Estimate()).low > kMostFalseStops;
  if (cries_wolf || (!tested.empty() && so_far.trials == 0)) {
    return std::nullopt;
  }
  if (const auto round = attempt_ < 0 ? Scout(tested) : std::nullopt) {
    return round;
  }
  for (; attempt_ < SpeedClaim::kAttempts; rung_ = std::max(0, rung_ - (1 << attempt_++))) {
    const auto speeds = std::ranges::count_if(
        tested, [&](const auto& one) { return one.second.stopped.contains(attempt_); });
    const Share stopped = StoppedAt(tested, rung_, attempt_);
    const int needed =
        claim_.TrialsNeeded(stopped, attempt_, std::max(1, static_cast<int>(speeds)));
    if (needed <= 0) {
      return std::nullopt;
    }
    // It gives up on a speed that has lost more than a fresh attempt would take.
    const auto played = static_cast<int>(stopped.total);
    if (played + needed <= claim_.BlockSize() && needed <= 2 * claim_.TrialsNeeded({}, attempt_)) {
      return SpeedRound{rung_, attempt_, played + std::min(needed, kAttemptBatch)};
    }
  }
  return std::nullopt;
}

}  // namespace stepbench
