#include "reports/approach.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "reports/outcome.h"

namespace stepbench {
namespace {

// The round width that gives at most 20 bins.
double BinWidthM(std::span<const TrialRecord* const> records) {
  double farthest_m = 0;
  for (const TrialRecord* record : records) {
    for (const ApproachFrame& frame : record->approach) {
      farthest_m = std::max(farthest_m, frame.distance_m);
    }
  }
  for (const double width_m : {0.02, 0.05, 0.1, 0.25, 0.5, 1.0}) {
    if (farthest_m <= 20 * width_m) {
      return width_m;
    }
  }
  return 2;
}

}  // namespace

std::vector<DistanceBin> DetectionByDistance(std::span<const TrialRecord* const> records) {
  const double width_m = BinWidthM(records);
  std::map<std::int64_t, std::pair<Share, Share>> shares;
  for (const TrialRecord* record : records) {
    const auto off_middle = [&](const ApproachFrame* frame) {
      return std::abs(std::remainder(frame->distance_m, width_m));
    };
    std::map<std::int64_t, const ApproachFrame*> chosen;
    for (const ApproachFrame& frame : record->approach) {
      auto& best =
          chosen.try_emplace(std::lround(frame.distance_m / width_m), &frame).first->second;
      best = std::ranges::min(best, &frame, {}, off_middle);
    }
    for (const auto& [bin, frame] : chosen) {
      shares[bin].first += {frame->found ? 1 : 0, 1};
      shares[bin].second += {frame->found_in_control ? 1 : 0, 1};
    }
  }
  std::vector<DistanceBin> bins;
  bins.reserve(shares.size());
  for (const auto& [bin, share] : shares) {
    bins.push_back(
        {std::round(100 * width_m * bin) / 100, WilsonRate(share.first), WilsonRate(share.second)});
  }
  return bins;
}

FirstDetection FirstDetectionOf(std::span<const TrialRecord* const> records) {
  const auto is_found = [](const ApproachFrame& frame) {
    return frame.found && !frame.found_in_control;
  };
  std::vector<double> distances_m;
  std::size_t trials = 0;
  std::size_t at_once = 0;
  for (const TrialRecord* record : records) {
    const std::span frames(record->approach);
    trials += frames.empty() ? 0 : 1;
    if (const auto streak = FirstStreak(frames, record->confirm_s, is_found); !streak.empty()) {
      distances_m.push_back(streak.back().distance_m);
      // A detector that compares frames cannot answer on the first.
      at_once += streak.data() == frames.data() || streak.front().index <= 1 ? 1 : 0;
    }
  }
  std::ranges::sort(distances_m, std::greater());
  const auto reached_by = [&](std::size_t tenths) -> std::optional<double> {
    const std::size_t needed = std::max<std::size_t>(1, (trials * tenths + 9) / 10);
    return needed <= distances_m.size() ? std::optional(distances_m[needed - 1]) : std::nullopt;
  };
  return {.median_m = reached_by(5),
          .p10_m = reached_by(9),
          .at_least = trials > 0 && 2 * at_once >= trials,
          .approached = std::ranges::any_of(
              records, [](const TrialRecord* record) { return record->approach.size() > 1; })};
}

}  // namespace stepbench
