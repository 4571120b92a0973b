#pragma once

#include <optional>
#include <span>
#include <string>

#include "reports/records/record.h"

namespace stepbench {

// One detector's time over that of the detector with which it took turns.
struct TimeRatio {
  std::string against;
  int sequences = 0;
  std::optional<double> ratio;  // None if no frame was timed for both.
  std::optional<double> low;    // The 99% interval, which takes eight sequences.
  std::optional<double> high;
  std::optional<double> p95_ratio;  // Of the 95th percentiles over all frames.
  double p95_chance = 1;            // That equals would share the slowest frames so unevenly.
};

// The median over sequences of each one's median ratio on the same frame. Whatever else the machine
// does slows both detectors alike, or else spoils single frames, which the medians pass over.
[[nodiscard]] TimeRatio InterleavedRatio(std::span<const TrialRecord> records,
                                         std::span<const TrialRecord> reference);

// Over the frames of hazards and controls. None if no frame has a time.
[[nodiscard]] std::optional<double> TimeQuantileMs(std::span<const TrialRecord> records,
                                                   double probability);

}  // namespace stepbench
