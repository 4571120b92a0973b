#include "reports/analysis/approach.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "reports/analysis/outcome.h"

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

std::span<const ApproachFrame> FirstFinding(const TrialRecord& record) {
  return FirstStreak<ApproachFrame>(record.approach, record.confirm_s, [](const auto& frame) {
    return frame.found && !frame.found_in_control;
  });
}

// A detector that compares frames cannot answer on the first, and one that has been told the scored
// range need not look beyond it.
bool FindsAtFirstChance(const TrialRecord* record) {
  const std::span streak = FirstFinding(*record);
  return !streak.empty() &&
         (streak.data() == record->approach.data() || streak.front().index <= 1 ||
          (!record->frames.empty() && streak.front().index == record->frames.front().index));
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
    const int passages = records.front()->passages;
    bins.push_back({std::round(100 * width_m * bin) / 100, WilsonRate(share.first, passages),
                    WilsonRate(share.second, passages)});
  }
  return bins;
}

std::optional<double> FirstDetectionM(const TrialRecord& record) {
  if (const auto streak = FirstFinding(record); !streak.empty()) {
    return streak.back().distance_m;
  }
  return !record.approach.empty() || OutcomeOf(record).detected.has_value() ? std::optional(0.0)
                                                                            : std::nullopt;
}

double ReachedByTenthsM(std::vector<double> first_detections_m, int tenths) {
  std::ranges::sort(first_detections_m, std::greater());
  const std::size_t needed = (first_detections_m.size() * tenths + 9) / 10;
  return needed > 0 ? first_detections_m[needed - 1] : 0;
}

FirstDetection FirstDetectionOf(std::span<const TrialRecord* const> records) {
  std::vector<double> distances_m;
  for (const TrialRecord* record : records) {
    if (const std::optional<double> distance_m = FirstDetectionM(*record)) {
      distances_m.push_back(*distance_m);
    }
  }
  const auto reached_by = [&](int tenths) {
    const double distance_m = ReachedByTenthsM(distances_m, tenths);
    return distance_m > 0 ? std::optional(distance_m) : std::nullopt;
  };
  const auto at_once = std::ranges::count_if(records, FindsAtFirstChance);
  return {.median_m = reached_by(5),
          .p10_m = reached_by(9),
          .at_least = at_once > 0 && 2 * at_once >= std::ssize(distances_m),
          .approached = std::ranges::any_of(
              records, [](const TrialRecord* record) { return record->approach.size() > 1; })};
}

}  // namespace stepbench
