#pragma once

// Paired permutation tests, with one bound on the chance that any of them fails by accident.

#include <vector>

#include "reports/analysis/statistics.h"

namespace stepbench {

// One pooled ratio on both sides, by trial.
struct PairedTest {
  std::vector<Share> base;
  std::vector<Share> next;
  double worse = 1;     // The sign of a change for the worse.
  double margin = 0;    // Of the ratio. A smaller change is no evidence, however sure it is.
  double handicap = 0;  // Standard deviations taken off its evidence, to leave others more power.

  // Each trial's part in the worsening, on a common scale. Swapping its sides negates it.
  [[nodiscard]] std::vector<double> Worsening() const;
  [[nodiscard]] bool BeyondMargin() const;
};

// For each test, the chance that any of them would look as bad if the sides did not differ: the
// max-T method of Westfall and Young. A trial swaps sides in all tests at once, so tests that
// repeat each other count as one, and those that nothing changed in count for nothing.
[[nodiscard]] std::vector<double> FamilyWisePValues(const std::vector<PairedTest>& tests);

// "p = 0.042" or "p < 0.001".
[[nodiscard]] std::string ChanceText(double p_value);

// With fewer trials than this, even a collapse may fall short of the evidence needed.
inline constexpr int kSmallRun = 20;

}  // namespace stepbench
