#pragma once

#include <optional>
#include <string>
#include <vector>

#include "reports/analysis/approach.h"
#include "reports/analysis/drives.h"
#include "reports/analysis/min_height.h"
#include "reports/analysis/safe_speed.h"
#include "reports/analysis/statistics.h"
#include "reports/analysis/trouble.h"
#include "reports/records/record.h"

namespace stepbench {

struct Timing {
  double median_ms = 0;
  double p95_ms = 0;
  bool alone = false;  // False if any of the times was taken beside other work.
};

// Figures pooled over the frames of some trials. A control that they share counts once.
struct PooledFigures {
  std::optional<Estimate> precision;
  std::optional<Estimate> recall;
  std::optional<Estimate> false_positive_rate;
  std::optional<Estimate> strict_precision;
  std::optional<Estimate> strict_recall;
  std::optional<Estimate> hazard_free_false_positive_rate;
  std::optional<ErrorSpread> distance_error_m;
  std::optional<ErrorSpread> height_error_m;
  std::optional<Timing> time;
  std::optional<Timing> own_time;
  std::optional<Estimate> nuisance_rate;
  DriveFigures drives;
  int failed_frames = 0;
  std::string first_failure;
};

// The distances that were left when the robot came to rest.
struct StopMargins {
  double p10_m = 0;
  double median_m = 0;
  Stop worst;
  std::string worst_sequence;
};

// One detector in one condition.
struct SummaryRow {
  Condition condition;
  std::string sensor;  // Of depth. Empty where the frames were not simulated.
  bool applicable = true;
  bool needs_motion = false;  // Why it is not applicable, if that is not for its task.
  bool passable = false;
  // What the three rates are out of. Where there is no hazard, the trials are the controls.
  int trials = 0;
  int controls = 0;
  int false_alarm_controls = 0;
  int skipped_over = 0;   // Among `trials`: misses, since the hazard passed between two frames.
  int without_truth = 0;  // Beside `trials`: left out, since no scored frame showed the hazard.
  std::optional<Estimate> detection_rate;
  std::optional<Estimate> false_alarm_rate;
  std::optional<Estimate> false_stop_rate;
  std::optional<Estimate> stop_rate;
  std::optional<StopMargins> stop_margins;
  FirstDetection first_detection;
  std::vector<DistanceBin> by_distance;
  PooledFigures pooled;
};

struct AtThreshold {
  int score = 0;
  std::optional<double> precision;
  std::optional<double> recall;
};

// One way in which a detector failed.
struct Failure {
  std::string message;
  std::string sequence;  // The first on which it did.
  int frames = 0;
};

// One detector in one experiment.
struct DetectorSummary {
  std::string experiment;
  std::string detector;
  Task task = Task::kStepEdge;
  std::string set_up;  // The rig and its sensor, in words.
  std::vector<SummaryRow> rows;
  PooledFigures total;
  std::vector<AtThreshold> thresholds;
  std::vector<Failure> failures;  // The first ten.
  std::vector<Trouble> troubles;
  std::vector<std::string> not_covered;

  // Sentences on the trials that did not go as planned, and on rows that are not applicable.
  [[nodiscard]] std::vector<std::string> Caveats() const;
};

struct Summary {
  std::vector<DetectorSummary> detectors;  // In the order of the suite.
  std::vector<MinHeight> min_heights;
  std::vector<SafeSpeed> safe_speeds;

  [[nodiscard]] int FailedFrames() const;
  [[nodiscard]] bool HasCaveats() const;
};

// The order of the records does not matter.
[[nodiscard]] Summary Summarise(const std::vector<TrialRecord>& records,
                                const std::vector<ExperimentIdentity>& experiments = {});

}  // namespace stepbench
