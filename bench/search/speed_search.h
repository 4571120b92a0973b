#pragma once

// Where to put the next trials in search of a safe speed. Nothing here runs one.

#include <optional>
#include <vector>

#include "bench/suite/suite.h"
#include "reports/analysis/safe_speed.h"

namespace stepbench {

// Scenes to be played at one speed. Some of them may have been played there already.
struct SpeedRound {
  int rung = 0;
  int attempt = -1;  // Or a scout's.
  int trials = 0;    // From the attempt's first scene.
};

// For one detector at one point of the other axes. Scouts bisect the ladder, and attempts then try
// to show the claim, each lower than the last.
class SpeedSearch {
 public:
  explicit SpeedSearch(const SpeedSearchOptions& options);

  // Round speeds from one end of the range to the other.
  [[nodiscard]] const std::vector<double>& ladder_mps() const { return ladder_mps_; }
  [[nodiscard]] const SpeedClaim& claim() const { return claim_; }

  // None at the end. `tested` holds all that has been played, also for other detectors' sake.
  [[nodiscard]] std::optional<SpeedRound> Next(const TestedSpeeds& tested);

 private:
  [[nodiscard]] std::optional<SpeedRound> Scout(const TestedSpeeds& tested);
  [[nodiscard]] Share StoppedAt(const TestedSpeeds& tested, int rung, int attempt) const;

  SpeedClaim claim_;
  std::vector<double> ladder_mps_;
  int attempt_ = -1;
  int rung_ = 0;
};

}  // namespace stepbench
