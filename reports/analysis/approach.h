#pragma once

// How detection grows as the camera nears the hazard, over all the frames that a detector saw.

#include <optional>
#include <span>
#include <vector>

#include "reports/analysis/statistics.h"
#include "reports/records/record.h"

namespace stepbench {

// Each trial gives a bin one frame, the nearest to its middle.
struct DistanceBin {
  double distance_m = 0;
  std::optional<Estimate> detection_rate;
  std::optional<Estimate> false_alarm_rate;
};

// How far away the hazard is when its detection is first confirmed, and not matched in the control.
struct FirstDetection {
  // Reached or bettered by half of the trials, and by nine in ten. None if too few find it at all.
  std::optional<double> median_m;
  std::optional<double> p10_m;
  // Half found it at once, or as it came into range, so a longer way or range might give more.
  bool at_least = false;
  bool approached = false;  // Some trial has more than one frame.
};

[[nodiscard]] std::vector<DistanceBin> DetectionByDistance(
    std::span<const TrialRecord* const> records);

// Of one trial: 0 if it never finds the hazard, and none if it shows no hazard to find.
[[nodiscard]] std::optional<double> FirstDetectionM(const TrialRecord& record);

// The distance that so many tenths of the trials reach or better; 0 if too few find the hazard.
[[nodiscard]] double ReachedByTenthsM(std::vector<double> first_detections_m, int tenths);

[[nodiscard]] FirstDetection FirstDetectionOf(std::span<const TrialRecord* const> records);

}  // namespace stepbench
