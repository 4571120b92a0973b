#include "reports/gate/time_ratio.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <tuple>
#include <vector>

#include "reports/statistics.h"

namespace stepbench {
namespace {

// Keyed by whether it is a control, its place in the suite, and its trial.
using TimedSequences = std::map<std::tuple<bool, int, int>, std::span<const FrameRecord>>;

TimedSequences DistinctSequences(std::span<const TrialRecord> records) {
  TimedSequences sequences;
  for (const TrialRecord& record : records) {
    sequences[{false, record.condition_index, record.trial}] = record.frames;
    sequences[{true, record.control_index, record.trial}] = record.control_frames;
  }
  return sequences;
}

std::optional<double> MedianIfAny(std::vector<double> values) {
  std::ranges::sort(values);
  return values.empty() ? std::nullopt : std::optional(Quantile(values, 0.5));
}

std::optional<double> MedianLogRatio(std::span<const FrameRecord> frames,
                                     std::span<const FrameRecord> reference) {
  std::vector<double> logs;
  for (const FrameRecord& frame : frames) {
    const auto other = std::ranges::find(reference, frame.index, &FrameRecord::index);
    if (other == reference.end() || (frame.skipped && other->skipped)) {
      continue;
    }
    const double log = std::log(frame.time_ms.value_or(0) / other->time_ms.value_or(0));
    if (std::isfinite(log)) {
      logs.push_back(log);
    }
  }
  return MedianIfAny(logs);
}

// The sign test's interval for a median runs from the k-th lowest value to the k-th highest, for
// the largest k with P(Binomial(n, 1/2) < k) <= 0.005. It is 0 where there is no such interval.
int SignTestRank(int n) {
  double log_chance = -n * std::numbers::ln2;
  double tail = std::exp(log_chance);
  int k = 0;
  while (tail <= 0.005) {
    ++k;
    log_chance += std::log((n - k + 1.0) / k);
    tail += std::exp(log_chance);
  }
  return k;
}

}  // namespace

TimeRatio InterleavedRatio(std::span<const TrialRecord> records,
                           std::span<const TrialRecord> reference) {
  TimedSequences others = DistinctSequences(reference);
  std::vector<double> logs;
  for (const auto& [key, frames] : DistinctSequences(records)) {
    if (const std::optional<double> log = MedianLogRatio(frames, others[key])) {
      logs.push_back(*log);
    }
  }
  std::ranges::sort(logs);
  TimeRatio time{.against = records.front().timed_against,
                 .sequences = static_cast<int>(logs.size())};
  if (!logs.empty()) {
    time.ratio = std::exp(Quantile(logs, 0.5));
  }
  if (const int rank = SignTestRank(time.sequences); rank > 0) {
    time.low = std::exp(logs[rank - 1]);
    time.high = std::exp(logs[time.sequences - rank]);
  }
  return time;
}

std::optional<double> MedianTimeMs(std::span<const TrialRecord> records) {
  std::vector<double> times_ms;
  for (const auto& [key, frames] : DistinctSequences(records)) {
    for (const FrameRecord& frame : frames) {
      if (frame.time_ms) {
        times_ms.push_back(*frame.time_ms);
      }
    }
  }
  return MedianIfAny(times_ms);
}

}  // namespace stepbench
