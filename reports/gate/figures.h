#pragma once

// The figures that the gate watches. Each is a sum of counts over a sum of totals.

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "reports/analysis/statistics.h"
#include "reports/records/record.h"

namespace stepbench {

enum class Figure : std::uint8_t {
  kDetection,
  kNuisance,
  kFalseAlarm,
  kFalseStop,
  kPrecision,
  kRecall,
  kFalsePositives,
  kHazardFreeFalsePositives,
  kDistanceError,
  kHeightError,
  kDistanceGiven,
  kHeightGiven,
  kStopsPer100M,
  kFirstDetection,
  kStop,
};

struct FigureInfo {
  Figure figure;
  std::string_view key;
  std::string_view label;
  double margin = 0;  // The default.
  bool more_is_better = false;
  bool of_trials = false;   // Counts trials, so it means the same for either task.
  bool on_control = false;  // Is seen in the frames of the control.
  bool metres = false;      // A mean length, counted in `kLengthUnitM`.

  [[nodiscard]] double Unit() const;  // The value of a ratio of 1.
  [[nodiscard]] std::optional<double> ValueOf(Share share) const;

  // "93.3%" or "4.2 mm"; for a difference, "-6.7 points" or "+1.0 mm".
  [[nodiscard]] std::string Text(std::optional<double> value) const;
  [[nodiscard]] std::string DifferenceText(double difference) const;
};

inline constexpr double kLengthUnitM = 1e-4;

// In the order of `Figure`.
inline constexpr std::array<FigureInfo, 15> kFigures = {{
    {.figure = Figure::kDetection,
     .key = "detection_rate",
     .label = "detection rate",
     .margin = 0.05,
     .more_is_better = true,
     .of_trials = true},
    {.figure = Figure::kNuisance,
     .key = "nuisance_rate",
     .label = "stops at passable steps",
     .margin = 0.05,
     .of_trials = true},
    {.figure = Figure::kFalseAlarm,
     .key = "false_alarm_rate",
     .label = "false alarm rate",
     .margin = 0.02,
     .of_trials = true,
     .on_control = true},
    {.figure = Figure::kFalseStop,
     .key = "false_stop_rate",
     .label = "false stop rate",
     .margin = 0.02,
     .of_trials = true,
     .on_control = true},
    {.figure = Figure::kPrecision,
     .key = "precision",
     .label = "precision",
     .margin = 0.03,
     .more_is_better = true},
    {.figure = Figure::kRecall,
     .key = "recall",
     .label = "recall",
     .margin = 0.03,
     .more_is_better = true},
    {.figure = Figure::kFalsePositives,
     .key = "false_positive_rate",
     .label = "false positive rate",
     .margin = 0.002},
    {.figure = Figure::kHazardFreeFalsePositives,
     .key = "hazard_free_false_positive_rate",
     .label = "hazard-free false positive rate",
     .margin = 0.002,
     .on_control = true},
    {.figure = Figure::kDistanceError,
     .key = "distance_error_m",
     .label = "distance error",
     .margin = 0.005,
     .metres = true},
    {.figure = Figure::kHeightError,
     .key = "height_error_m",
     .label = "height error",
     .margin = 0.002,
     .metres = true},
    {.figure = Figure::kDistanceGiven,
     .key = "distance_given",
     .label = "hits with a distance",
     .margin = 0.05,
     .more_is_better = true},
    {.figure = Figure::kHeightGiven,
     .key = "height_given",
     .label = "hits with a height",
     .margin = 0.05,
     .more_is_better = true},
    {.figure = Figure::kStopsPer100M,
     .key = "false_stops_per_100m",
     .label = "false stops per 100 m",
     .margin = 1,
     .on_control = true},
    {.figure = Figure::kFirstDetection,
     .key = "first_detection_m",
     .label = "first detection",
     .margin = 0.05,
     .more_is_better = true,
     .of_trials = true,
     .metres = true},
    {.figure = Figure::kStop,
     .key = "stop_rate",
     .label = "stop rate",
     .margin = 0.05,
     .more_is_better = true,
     .of_trials = true},
}};

[[nodiscard]] inline const FigureInfo& InfoOf(Figure figure) {
  return kFigures.at(static_cast<std::size_t>(figure));
}

// What one frame of the record, or of its control, shows of a figure.
[[nodiscard]] Share FrameShare(Figure figure, const TrialRecord& record, const FrameRecord& frame);

// What a trial adds to a figure: nothing, where the figure has no meaning for it.
[[nodiscard]] Share TrialShare(Figure figure, const TrialRecord& record);

}  // namespace stepbench
