#include "reports/statistics.h"

#include <algorithm>
#include <cassert>
#include <cmath>

#include "core/random.h"
#include "core/units.h"

namespace stepbench {
namespace {

constexpr double kTail = 0.025;
constexpr double kTailZ = 1.959963984540054;  // The normal distribution has kTail above this.
constexpr int kResamples = 2000;

// Resamples with nothing under the ratio are left out.
std::vector<double> SortedResampledRatios(std::span<const Share> trials) {
  Random random = Random(0).Fork("bootstrap");
  const int count = static_cast<int>(trials.size());
  std::vector<double> ratios;
  for (int resample = 0; resample < kResamples; ++resample) {
    Share sum;
    for (int draw = 0; draw < count; ++draw) {
      sum += trials[random.Below(count)];
    }
    if (const auto ratio = sum.Ratio()) {
      ratios.push_back(*ratio);
    }
  }
  std::ranges::sort(ratios);
  return ratios;
}

}  // namespace

std::optional<Estimate> WilsonRate(Share share) {
  const auto rate = share.Ratio();
  if (!rate) {
    return std::nullopt;
  }
  const double weight = share.total + Square(kTailZ);
  const double centre = (share.count + Square(kTailZ) / 2) / weight;
  const double half = kTailZ * std::sqrt(share.count * (1 - *rate) + Square(kTailZ) / 4) / weight;
  // Rounding would otherwise leave a rate of 0 or 1 just outside its own interval.
  return Estimate{.value = *rate,
                  .low = share.count == 0 ? 0 : centre - half,
                  .high = share.count == share.total ? 1 : centre + half};
}

std::optional<Estimate> PooledRatio(std::span<const Share> trials) {
  Share sum;
  for (const Share& trial : trials) {
    sum += trial;
  }
  const auto ratio = sum.Ratio();
  if (!ratio) {
    return std::nullopt;
  }
  if (std::ranges::count_if(trials, [](const Share& trial) { return trial.total > 0; }) == 1) {
    return Estimate{.value = *ratio, .low = 0, .high = 1};
  }
  const std::vector<double> ratios = SortedResampledRatios(trials);
  return Estimate{
      .value = *ratio, .low = Quantile(ratios, kTail), .high = Quantile(ratios, 1 - kTail)};
}

double Quantile(std::span<const double> sorted, double probability) {
  assert(!sorted.empty());
  const double rank = probability * (sorted.size() - 1);
  const auto below = static_cast<std::size_t>(rank);
  return std::lerp(sorted[below], sorted[std::min(below + 1, sorted.size() - 1)], rank - below);
}

std::optional<ErrorSpread> SpreadOf(std::span<const double> errors) {
  if (errors.empty()) {
    return std::nullopt;
  }
  double sum = 0;
  double sum_abs = 0;
  for (const double error : errors) {
    sum += error;
    sum_abs += std::abs(error);
  }
  const int count = static_cast<int>(errors.size());
  ErrorSpread spread{.mean = sum / count, .mean_abs = sum_abs / count, .count = count};
  if (count > 1) {
    double squares = 0;
    for (const double error : errors) {
      squares += Square(error - spread.mean);
    }
    spread.sd = std::sqrt(squares / (count - 1));
  }
  return spread;
}

}  // namespace stepbench
