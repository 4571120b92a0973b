#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "reports/analysis/statistics.h"
#include "reports/records/record.h"
#include "reports/records/run_info.h"

namespace stepbench {

enum class HeightStatus : std::uint8_t { kMeasured, kBelowRange, kAboveRange, kUnreliable };

inline constexpr double kWantedRate = 0.9;
inline constexpr int kTrialsToShowRate = 35;  // The fewest hits whose Wilson interval clears it.
inline constexpr double kMostFalseAlarms = 0.2;
inline constexpr double kMostFalseStops = 0.5;

struct TestedHeight {
  double height_m = 0;
  Share found;  // Of at least one trial.
  Share false_alarms;
  int passages = 0;  // As in `TrialRecord`.

  // By the Wilson interval of this height alone.
  [[nodiscard]] bool SurelyWorks() const;
  [[nodiscard]] bool SurelyFails() const;
};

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
  int trials = 0;                    // Over all heights.
  std::vector<TestedHeight> tested;  // From the lowest up; never empty.
  // At the first height that works or over all heights, whichever is worse.
  std::optional<Estimate> false_alarm_rate;
  std::optional<Estimate> false_stop_rate;

  [[nodiscard]] std::string_view StatusName() const;

  // The answer for a reader, with its caveats. It names the detector but not the experiment.
  [[nodiscard]] std::string Sentence() const;

  // The same without the caveat about too few trials.
  [[nodiscard]] std::string Finding() const;
};

// With `to_show_rate`, it also says how many it takes.
[[nodiscard]] std::string TooFewTrialsSentence(bool to_show_rate);

[[nodiscard]] Condition WithoutHeight(Condition condition);

// One for each experiment, detector and point of the other axes that has a hazard of known height,
// in the order of the suite. An object left at its own size has none; `experiments` show which are.
[[nodiscard]] std::vector<MinHeight> MinHeights(
    const std::vector<TrialRecord>& records,
    const std::vector<ExperimentIdentity>& experiments = {});

}  // namespace stepbench
