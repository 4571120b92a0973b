#pragma once

#include <span>
#include <string>
#include <vector>

#include "reports/analysis/statistics.h"
#include "reports/records/record.h"

namespace stepbench {

// Something that scenes drew, and in which a detector's failures gather by more than chance.
struct Trouble {
  bool false_stops = false;  // Or else misses.
  std::string drawn;         // "look_alike"
  std::string level;         // "puddle"
  Share failures;            // Those there, of all.
  Share trials;              // The same of trials, or of controls.
  double p_value = 1;        // That anything that was drawn would look as bad by chance.
  bool of_rest = false;      // The scenes of an earlier finding are left out.

  // "7 of its 9 false stops were on puddles, against 8 of 40 controls (p < 0.001)."
  [[nodiscard]] std::string Sentence() const;
};

// Of one detector in one experiment. docs/field.md gives the test.
[[nodiscard]] std::vector<Trouble> FindTrouble(std::span<const TrialRecord* const> records);

}  // namespace stepbench
