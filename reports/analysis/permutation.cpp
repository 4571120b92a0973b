#include "reports/analysis/permutation.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <iterator>
#include <numeric>
#include <ranges>

#include "core/random.h"

namespace stepbench {
namespace {

constexpr int kArrangements = 4096;  // The first is the one that was observed.
constexpr float kLeastEvidence = 1;  // In standard deviations. Less could never fail a test.
constexpr float kEvidenceTie = 1e-4F;

// For each trial and arrangement: 1 if the trial keeps its sides, and -1 if it swaps them.
using SwapSigns = std::vector<std::vector<std::int8_t>>;

SwapSigns DrawSwaps(std::size_t trials) {
  SwapSigns signs(trials, std::vector<std::int8_t>(kArrangements));
  Random random = Random(0).Fork("gate");
  for (std::vector<std::int8_t>& trial : signs) {
    std::uint64_t bits = 0;
    for (int i = 0; i < kArrangements; ++i) {
      bits = i % 64 == 0 ? random.Bits() : bits >> 1U;
      trial[i] = static_cast<std::int8_t>(2 * static_cast<int>(bits & 1U) - 1);
    }
    trial[0] = 1;
  }
  return signs;
}

// The sums of both sides in one arrangement.
struct SideSums {
  Share base;
  Share next;
};

SideSums ObservedSums(const PairedTest& test) {
  SideSums sums;
  for (std::size_t trial = 0; trial < test.base.size(); ++trial) {
    sums.base += test.base[trial];
    sums.next += test.next[trial];
  }
  return sums;
}

// Trial by trial, which is how the signs lie in memory.
std::vector<SideSums> SwappedSums(const PairedTest& test, const SwapSigns& signs,
                                  const std::vector<int>& arrangements) {
  std::vector<SideSums> sums(arrangements.size(), ObservedSums(test));
  for (std::size_t trial = 0; trial < test.base.size(); ++trial) {
    const Share change{test.next[trial].count - test.base[trial].count,
                       test.next[trial].total - test.base[trial].total};
    if (change.count == 0 && change.total == 0) {
      continue;
    }
    for (std::size_t i = 0; i < sums.size(); ++i) {
      const std::int64_t swapped = signs[trial][arrangements[i]] < 0 ? 1 : 0;
      sums[i].base += {swapped * change.count, swapped * change.total};
      sums[i].next += {-swapped * change.count, -swapped * change.total};
    }
  }
  return sums;
}

bool ExceedsMargin(const PairedTest& test, const SideSums& sums) {
  constexpr double kRounding = 1e-12;  // A change of just the margin passes.
  const double change = sums.next.Ratio().value_or(NAN) - sums.base.Ratio().value_or(NAN);
  return test.worse * change > test.margin + kRounding;
}

// The sum of the trials' parts over its standard deviation, in each arrangement.
std::vector<float> EvidenceOf(const PairedTest& test, const SwapSigns& signs) {
  const std::vector<double> parts = test.Worsening();
  const double sd = std::sqrt(std::inner_product(parts.begin(), parts.end(), parts.begin(), 0.0));
  std::vector<float> evidence(kArrangements, static_cast<float>(-test.handicap));
  for (std::size_t trial = 0; trial < parts.size(); ++trial) {
    if (parts[trial] != 0) {
      const auto part = static_cast<float>(parts[trial] / sd);
      std::ranges::transform(
          evidence, signs[trial], evidence.begin(),
          [part](float sum, std::int8_t sign) { return sum + part * static_cast<float>(sign); });
    }
  }
  return evidence;
}

}  // namespace

// A ratio's first-order change: a trial adds its count, less what the common ratio expects of it.
std::vector<double> PairedTest::Worsening() const {
  Share both;
  for (std::size_t trial = 0; trial < base.size(); ++trial) {
    both += base[trial];
    both += next[trial];
  }
  const double ratio = both.Ratio().value_or(0);
  std::vector<double> parts(base.size());
  std::ranges::transform(base, next, parts.begin(), [&](Share before, Share after) {
    return worse * (static_cast<double>(after.count - before.count) -
                    ratio * static_cast<double>(after.total - before.total));
  });
  return parts;
}

bool PairedTest::BeyondMargin() const { return ExceedsMargin(*this, ObservedSums(*this)); }

std::vector<double> FamilyWisePValues(const std::vector<PairedTest>& tests) {
  std::vector<double> p_values(tests.size(), 1);
  if (std::ranges::none_of(tests, &PairedTest::BeyondMargin)) {
    return p_values;
  }
  const auto trials = [](const PairedTest& test) { return test.base.size(); };
  const SwapSigns signs = DrawSwaps(trials(*std::ranges::max_element(tests, {}, trials)));

  std::vector<float> observed;
  std::vector<float> strongest(kArrangements, kLeastEvidence);
  for (const PairedTest& test : tests) {
    const std::vector<float> evidence = EvidenceOf(test, signs);
    observed.push_back(test.BeyondMargin() ? evidence[0] : 0);
    std::vector<int> stronger;
    std::ranges::copy_if(std::views::iota(0, kArrangements), std::back_inserter(stronger),
                         [&](int i) { return evidence[i] > strongest[i]; });
    const std::vector<SideSums> sums = SwappedSums(test, signs, stronger);
    for (std::size_t i = 0; i < stronger.size(); ++i) {
      if (ExceedsMargin(test, sums[i])) {
        strongest[stronger[i]] = evidence[stronger[i]];
      }
    }
  }
  std::ranges::transform(observed, p_values.begin(), [&](float evidence) {
    const auto as_bad = [&](float other) { return other >= evidence - kEvidenceTie; };
    return static_cast<double>(std::ranges::count_if(strongest, as_bad)) / kArrangements;
  });
  return p_values;
}

std::string ChanceText(double p_value) {
  return p_value < 0.001 ? "p < 0.001" : fmt::format("p = {:.3f}", p_value);
}

}  // namespace stepbench
