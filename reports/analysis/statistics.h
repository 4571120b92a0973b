#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <vector>

namespace stepbench {

// A figure and its 95% interval. Functions give none where there is nothing under the ratio.
struct Estimate {
  double value = 0;
  double low = 0;
  double high = 0;
};

// `count` out of `total`.
struct Share {
  std::int64_t count = 0;
  std::int64_t total = 0;

  Share& operator+=(const Share& other) {
    count += other.count;
    total += other.total;
    return *this;
  }

  [[nodiscard]] std::optional<double> Ratio() const {
    return total > 0 ? std::optional(static_cast<double>(count) / total) : std::nullopt;
  }
};

struct ErrorSpread {
  double mean = 0;
  double mean_abs = 0;
  std::optional<double> sd;  // Of the sample, so it takes two errors.
  int count = 0;
};

// For a share of independent trials. If they fall into a recording's `passages`, the interval is
// as wide as if each passage had been played once.
[[nodiscard]] std::optional<Estimate> WilsonRate(Share share, int passages = 0);

// For a share of trials in which one scene may stand several times, as at several heights. Those
// are not independent, so the interval is as wide as if each scene had been played once.
[[nodiscard]] std::optional<Estimate> RateOverScenes(const std::map<int, Share>& by_scene);

// For independent events over a length or a time, which must not be 0.
[[nodiscard]] Estimate PoissonRate(Share share);

// The sum of the counts over the sum of the totals, with a percentile bootstrap that draws whole
// trials. One trial shows nothing of the spread, so its interval is [0, 1].
[[nodiscard]] std::optional<Estimate> PooledRatio(std::span<const Share> trials);

// The same for several figures of the same trials, which share the cost of drawing them.
[[nodiscard]] std::vector<std::optional<Estimate>> PooledRatios(
    std::span<const std::vector<Share>> figures);

// A figure of the trials at the picked places, if they define it.
using FigureOfTrials = std::function<std::optional<double>(std::span<const int> picks)>;

// One figure less another over the same trials, which the bootstrap draws together. With fewer than
// six trials the interval is [-1, 1].
[[nodiscard]] std::optional<Estimate> PairedDifference(std::size_t trials,
                                                       const FigureOfTrials& first,
                                                       const FigureOfTrials& second);

[[nodiscard]] inline double F1Score(double precision, double recall) {
  return precision + recall > 0 ? 2 * precision * recall / (precision + recall) : 0;
}

// Interpolates between neighbouring ranks. `sorted` must not be empty.
[[nodiscard]] double Quantile(std::span<const double> sorted, double probability);

[[nodiscard]] std::optional<ErrorSpread> SpreadOf(std::span<const double> errors);

}  // namespace stepbench
