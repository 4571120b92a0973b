#include "reports/analysis/drives.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <ranges>

#include "reports/analysis/outcome.h"

namespace stepbench {
namespace {

// After a stop the robot drives on past whatever it was. Otherwise a detector that never stops
// marking would be charged once a drive.
int CountStops(const TrialRecord& record) {
  int stops = 0;
  for (std::span rest(record.control_frames);; ++stops) {
    const auto streak = FirstStreak(rest, record.confirm_s, &FrameRecord::false_blob,
                                    /*all_will_do=*/stops == 0);
    if (streak.empty()) {
      return stops;
    }
    const double clear_m = streak.front().travelled_m + record.long_drive->stop_spacing_m;
    rest = rest.subspan(streak.data() + streak.size() - rest.data());
    rest = {std::ranges::lower_bound(rest, clear_m, {}, &FrameRecord::travelled_m), rest.end()};
  }
}

}  // namespace

Share StopsPerMm(const TrialRecord& record) {
  if (!record.long_drive || !OutcomeOf(record).false_stop.has_value()) {
    return {};
  }
  return {CountStops(record), std::lround(1000 * record.control_frames.back().travelled_m)};
}

DriveFigures DriveFiguresOf(std::span<const TrialRecord* const> records) {
  std::map<int, Share> stops_per_mm;
  Share total;
  int drives_counted = 0;
  for (const TrialRecord* record : records) {
    if (const Share drive = StopsPerMm(*record); drive.total > 0) {
      stops_per_mm[record->Scene()] += drive;
      total += drive;
      ++drives_counted;
    }
  }
  if (total.total == 0) {
    return {};
  }
  // Stops come in clusters, which the bootstrap sees. It cannot bound a count near 0, though.
  // A scene that is driven again in another condition is no new road, and narrows nothing.
  const std::int64_t repeats = std::max<std::int64_t>(1, drives_counted / std::ssize(stops_per_mm));
  Estimate rate = PoissonRate({total.count / repeats, total.total / repeats});
  rate.value = *total.Ratio();
  if (const auto drives = std::views::values(stops_per_mm); drives.size() > 1) {
    const Estimate drawn = *PooledRatio(std::vector(drives.begin(), drives.end()));
    rate = {rate.value, std::min(rate.low, drawn.low), std::max(rate.high, drawn.high)};
  }
  return {.driven_m = total.total / 1000.0,
          .false_stops_per_100m =
              Estimate{kMmIn100M * rate.value, kMmIn100M * rate.low, kMmIn100M * rate.high}};
}

}  // namespace stepbench
