#include "reports/analysis/statistics.h"

#include <algorithm>
#include <array>
#include <cassert>
#include <cmath>
#include <numeric>

#include <boost/math/distributions/normal.hpp>
#include <boost/math/special_functions/gamma.hpp>

#include "core/random.h"
#include "core/units.h"

namespace stepbench {
namespace {

constexpr double kTail = 0.025;
constexpr int kResamples = 2000;

std::optional<double> RatioOver(std::span<const Share> trials, std::span<const int> picks) {
  Share sum;
  for (const int pick : picks) {
    sum += trials[pick];
  }
  return sum.Ratio();
}

// Each `statistic(index, picks)` of some picks among `count` trials, with its percentile interval.
// Resamples for which one is undefined are left out of its interval.
std::vector<std::optional<Estimate>> Bootstrap(std::size_t count, std::size_t statistics,
                                               const auto& statistic) {
  std::vector<int> picks(count);
  std::vector<std::vector<double>> values(statistics);
  Random random = Random(0).Fork("bootstrap");
  for (int resample = 0; resample < kResamples; ++resample) {
    std::ranges::generate(picks, [&] { return random.Below(static_cast<int>(count)); });
    for (std::size_t i = 0; i < statistics; ++i) {
      if (const std::optional<double> drawn = statistic(i, picks)) {
        values[i].push_back(*drawn);
      }
    }
  }
  std::iota(picks.begin(), picks.end(), 0);
  std::vector<std::optional<Estimate>> estimates(statistics);
  for (std::size_t i = 0; i < statistics; ++i) {
    if (const std::optional<double> value = statistic(i, picks)) {
      std::ranges::sort(values[i]);
      estimates[i] = Estimate{*value, Quantile(values[i], kTail), Quantile(values[i], 1 - kTail)};
    }
  }
  return estimates;
}

Estimate Wilson(double rate, double trials) {
  static const double z = quantile(boost::math::normal(), 1 - kTail);
  const double weight = trials + Square(z);
  const double centre = (rate * trials + Square(z) / 2) / weight;
  const double half = z * std::sqrt(rate * trials * (1 - rate) + Square(z) / 4) / weight;
  // Rounding would otherwise leave a rate of 0 or 1 just outside its own interval.
  return {
      .value = rate, .low = rate == 0 ? 0 : centre - half, .high = rate == 1 ? 1 : centre + half};
}

}  // namespace

std::optional<Estimate> WilsonRate(Share share, int passages) {
  const std::int64_t scenes =
      passages > 0 ? std::min<std::int64_t>(passages, share.total) : share.total;
  const auto rate = share.Ratio();
  return rate ? std::optional(Wilson(*rate, static_cast<double>(scenes))) : std::nullopt;
}

std::optional<Estimate> RateOverScenes(const std::map<int, Share>& by_scene) {
  double sum = 0;
  int scenes = 0;
  for (const auto& [scene, share] : by_scene) {
    sum += share.Ratio().value_or(0);
    scenes += share.total > 0 ? 1 : 0;
  }
  return scenes > 0 ? std::optional(Wilson(sum / scenes, scenes)) : std::nullopt;
}

// Garwood's exact interval.
Estimate PoissonRate(Share share) {
  const auto limit = [&](std::int64_t count, double probability) {
    return count > 0 ? boost::math::gamma_p_inv(1.0 * count, probability) / share.total : 0;
  };
  return {*share.Ratio(), limit(share.count, kTail), limit(share.count + 1, 1 - kTail)};
}

std::optional<Estimate> PooledRatio(std::span<const Share> trials) {
  return PooledRatios(std::array{std::vector(trials.begin(), trials.end())}).front();
}

std::vector<std::optional<Estimate>> PooledRatios(std::span<const std::vector<Share>> figures) {
  std::vector<std::optional<Estimate>> ratios = Bootstrap(
      figures.front().size(), figures.size(),
      [&](std::size_t i, std::span<const int> picks) { return RatioOver(figures[i], picks); });
  for (std::size_t i = 0; i < figures.size(); ++i) {
    if (std::ranges::count_if(figures[i], [](Share trial) { return trial.total > 0; }) == 1) {
      ratios[i]->low = 0;
      ratios[i]->high = 1;
    }
  }
  return ratios;
}

std::optional<Estimate> PairedDifference(std::size_t trials, const FigureOfTrials& first,
                                         const FigureOfTrials& second) {
  const auto first_less_second = [&](std::size_t /*index*/, std::span<const int> picks) {
    const std::optional<double> a = first(picks);
    const std::optional<double> b = second(picks);
    return a && b ? std::optional(*a - *b) : std::nullopt;
  };
  std::optional<Estimate> difference = Bootstrap(trials, 1, first_less_second).front();
  // If so few trials all favour one side, that still happens by chance more than 5% of the time.
  if (constexpr std::size_t kFewest = 6; difference && trials < kFewest) {
    difference->low = -1;
    difference->high = 1;
  }
  return difference;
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
