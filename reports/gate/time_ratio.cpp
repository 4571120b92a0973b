#include "reports/gate/time_ratio.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <tuple>
#include <vector>

#include <boost/math/distributions/binomial.hpp>

#include "reports/analysis/permutation.h"
#include "reports/analysis/statistics.h"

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

std::optional<double> QuantileIfAny(std::vector<double> values, double probability) {
  std::ranges::sort(values);
  return values.empty() ? std::nullopt : std::optional(Quantile(values, probability));
}

// The two detectors' times on one frame.
struct TimePair {
  double own_ms = 0;
  double reference_ms = 0;
};

using TimePairs = std::vector<TimePair>;

TimePairs PairTimes(std::span<const FrameRecord> frames, std::span<const FrameRecord> reference) {
  TimePairs pairs;
  for (const FrameRecord& frame : frames) {
    const auto other = std::ranges::find(reference, frame.index, &FrameRecord::index);
    if (other != reference.end() && !(frame.skipped && other->skipped) && frame.time_ms > 0 &&
        other->time_ms > 0) {
      pairs.push_back({*frame.time_ms, *other->time_ms});
    }
  }
  return pairs;
}

double MedianLogRatio(const TimePairs& pairs) {
  std::vector<double> logs(pairs.size());
  std::ranges::transform(pairs, logs.begin(),
                         [](TimePair pair) { return std::log(pair.own_ms / pair.reference_ms); });
  return QuantileIfAny(logs, 0.5).value();
}

// Whose are the slowest twentieth of both detectors' frames? That line does not depend on which
// detector is which, so swapping them within a sequence gives an exact test.
void AddTail(const std::vector<TimePairs>& sequences, TimeRatio& time) {
  constexpr double kTailStart = 0.95;
  std::vector<double> own_ms;
  std::vector<double> times_ms;
  for (const TimePair pair : std::views::join(sequences)) {
    own_ms.push_back(pair.own_ms);
    times_ms.push_back(pair.reference_ms);
  }
  time.p95_ratio =
      QuantileIfAny(own_ms, kTailStart).value() / QuantileIfAny(times_ms, kTailStart).value();
  times_ms.insert(times_ms.end(), own_ms.begin(), own_ms.end());
  const double slow_ms = QuantileIfAny(times_ms, kTailStart).value();
  PairedTest test;
  for (const TimePairs& pairs : sequences) {
    const auto slow = [&](double TimePair::* side) {
      const auto is_slow = [&](double time_ms) { return time_ms >= slow_ms; };
      return Share{std::ranges::count_if(pairs, is_slow, side), std::ssize(pairs)};
    };
    test.base.push_back(slow(&TimePair::reference_ms));
    test.next.push_back(slow(&TimePair::own_ms));
  }
  time.p95_chance = FamilyWisePValues({test}).front();
}

// The sign test's interval for a median runs from the k-th lowest value to the k-th highest, for
// the largest k with P(Binomial(n, 1/2) < k) <= 0.005. It is 0 where there is no such interval.
int SignTestRank(int n) {
  // Rounded outward, the quantile is the last count whose tail is within the chance, if any is.
  const boost::math::binomial heads(n, 0.5);
  return cdf(heads, 0) > 0.005 ? 0 : 1 + static_cast<int>(quantile(heads, 0.005));
}

}  // namespace

TimeRatio InterleavedRatio(std::span<const TrialRecord> records,
                           std::span<const TrialRecord> reference) {
  TimedSequences others = DistinctSequences(reference);
  std::vector<TimePairs> sequences;
  std::vector<double> logs;
  for (const auto& [key, frames] : DistinctSequences(records)) {
    if (TimePairs pairs = PairTimes(frames, others[key]); !pairs.empty()) {
      logs.push_back(MedianLogRatio(pairs));
      sequences.push_back(std::move(pairs));
    }
  }
  std::ranges::sort(logs);
  TimeRatio time{.against = records.front().timed_against,
                 .sequences = static_cast<int>(logs.size())};
  if (!logs.empty()) {
    time.ratio = std::exp(Quantile(logs, 0.5));
    AddTail(sequences, time);
  }
  if (const int rank = SignTestRank(time.sequences); rank > 0) {
    time.low = std::exp(logs[rank - 1]);
    time.high = std::exp(logs[time.sequences - rank]);
  }
  return time;
}

std::optional<double> TimeQuantileMs(std::span<const TrialRecord> records, double probability) {
  std::vector<double> times_ms;
  for (const auto& [key, frames] : DistinctSequences(records)) {
    for (const FrameRecord& frame : frames) {
      if (frame.time_ms) {
        times_ms.push_back(*frame.time_ms);
      }
    }
  }
  return QuantileIfAny(times_ms, probability);
}

}  // namespace stepbench
