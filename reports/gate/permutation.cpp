#include "reports/gate/permutation.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <numeric>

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

bool ExceedsMargin(const PairedTest& test, const auto& swapped) {
  constexpr double kRounding = 1e-12;  // A change of just the margin passes.
  Share base;
  Share next;
  for (std::size_t trial = 0; trial < test.base.size(); ++trial) {
    (swapped(trial) ? next : base) += test.base[trial];
    (swapped(trial) ? base : next) += test.next[trial];
  }
  const double change = next.Ratio().value_or(NAN) - base.Ratio().value_or(NAN);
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

bool PairedTest::BeyondMargin() const {
  return ExceedsMargin(*this, [](std::size_t) { return false; });
}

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
    for (int i = 0; i < kArrangements; ++i) {
      if (evidence[i] > strongest[i] &&
          ExceedsMargin(test, [&](std::size_t trial) { return signs[trial][i] < 0; })) {
        strongest[i] = evidence[i];
      }
    }
  }
  std::ranges::transform(observed, p_values.begin(), [&](float evidence) {
    const auto as_bad = [&](float other) { return other >= evidence - kEvidenceTie; };
    return static_cast<double>(std::ranges::count_if(strongest, as_bad)) / kArrangements;
  });
  return p_values;
}

}  // namespace stepbench
