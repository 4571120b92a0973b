#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "reports/analysis/statistics.h"
#include "reports/records/record.h"
#include "reports/records/run_info.h"

namespace stepbench {

inline constexpr std::string_view kSpeedKey = "rig.speed_mps";
inline constexpr std::string_view kSafeShareKey = "safe_speed.share";

// What it takes to claim that a robot stops in a share of trials. docs/stopping.md has the proof.
//
// The first scenes only choose a speed. Each later block of scenes is one attempt to show the
// claim, and has its own part of the 5% risk, so the claim holds however the speeds were chosen.
struct SpeedClaim {
  static constexpr int kScouts = 60;
  static constexpr int kAttempts = 5;
  double share = 0.99;

  [[nodiscard]] int BlockSize() const { return 3 * TrialsNeeded(); }
  [[nodiscard]] int FirstScene(int attempt) const { return kScouts + attempt * BlockSize(); }
  [[nodiscard]] int AttemptOf(int scene) const;  // -1 for a scout.

  // How many more stops in a row would show it, in an attempt that tries so many speeds. It is 0 or
  // less once it is shown.
  [[nodiscard]] int TrialsNeeded(Share stopped = {}, int attempt = 0, int speeds = 1) const;
};

// What one detector did at one speed.
struct TestedSpeed {
  std::map<int, Share> stopped;  // By attempt.
  Share false_stops;

  [[nodiscard]] Share Total() const;
};
using TestedSpeeds = std::map<double, TestedSpeed>;

void AddTrial(const SpeedClaim& claim, const TrialRecord& record, TestedSpeed& tested);

// The highest speed at which one detector stops its robot, at one point of the other axes.
struct SafeSpeed {
  enum Status : std::uint8_t { kMeasured, kAboveRange, kNotShown, kUnreliable };

  std::string experiment;
  std::string detector;
  Condition condition;  // Without the speed.
  SpeedClaim claim;
  Status status = kNotShown;
  std::optional<double> speed_mps;     // One that was simulated.
  std::optional<double> too_fast_mps;  // The lowest above it that surely falls short.
  int trials = 0;
  double at_mps = 0;  // The safe speed, or else the one that came nearest; and what happened there.
  Share stopped;
  Share false_stops;

  [[nodiscard]] static SafeSpeed Of(const SpeedClaim& claim, const TestedSpeeds& tested);
  [[nodiscard]] std::string_view StatusName() const;
  [[nodiscard]] std::string Sentence() const;
};

// Of the experiments that `safe-speed` searched, in the order of the suite.
[[nodiscard]] std::vector<SafeSpeed> SafeSpeeds(const std::vector<TrialRecord>& records,
                                                const std::vector<ExperimentIdentity>& experiments);

}  // namespace stepbench
