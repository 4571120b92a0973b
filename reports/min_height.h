#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "reports/record.h"

namespace stepbench {

enum class HeightStatus : std::uint8_t { kMeasured, kBelowRange, kAboveRange, kUnreliable };

// The height that one detector finds in 90% of trials, at one point of the other axes.
struct MinHeight {
  std::string experiment;
  std::string detector;
  Condition condition;  // Without the height.
  HeightStatus status = HeightStatus::kAboveRange;
  // Each is absent where the tested heights do not bound it.
  std::optional<double> h90_m;
  std::optional<double> low_m;
  std::optional<double> high_m;
  std::optional<double> works_to_m;  // The last height that is found, if detection falls again.
  bool enough_trials = false;
  int trials = 0;  // Over all heights.

  [[nodiscard]] std::string_view StatusName() const;

  // The answer for a reader, with its caveats. It names the detector but not the experiment.
  [[nodiscard]] std::string Sentence() const;
};

[[nodiscard]] std::vector<MinHeight> MinHeights(const std::vector<TrialRecord>& records);

}  // namespace stepbench
