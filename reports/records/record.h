#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/config/value.h"
#include "core/task.h"

namespace stepbench {

// Counts are kept for each of the score thresholds 16, 32, ... 240.
inline constexpr int kThresholdStep = 16;
inline constexpr int kThresholdCount = 256 / kThresholdStep - 1;
inline constexpr int kDefaultThreshold = kPositiveScore / kThresholdStep - 1;  // An index.
using ByThreshold = std::array<std::int32_t, kThresholdCount>;

// Scored pixels of one frame, by what the detector said and what was there.
struct PixelCounts {
  ByThreshold true_positives = {};
  ByThreshold false_positives = {};
  std::int32_t truths = 0;
  std::int32_t others = 0;  // Neither truth nor ignored.
};

// One detector on one scored frame of a hazard or of its control.
struct FrameRecord {
  int index = 0;
  double time_s = 0;
  double travelled_m = 0;      // Along the path, since the first frame.
  double true_distance_m = 0;  // To the hazard; in a control, to where it would be.
  PixelCounts pixels;          // By the rules of the task.
  PixelCounts strict_pixels;   // As the papers count: no tolerance, and nothing ignored.
  std::int32_t stretches = 0;  // The hazard's, also in a control.
  ByThreshold stretches_found = {};
  bool false_blob = false;  // In a control: a blob on scored ground, large enough to stop for.
  bool skipped = false;     // The detector chose not to examine the frame.
  std::optional<double> distance_m;
  std::optional<double> height_m;
  std::optional<double> time_ms;
  std::optional<double> own_time_ms;  // What another process says that it took, without the trip.
  std::string failure;   // Why the detector gave no answer; the frame then counts as a miss.
  bool dropped = false;  // It came while the detector was busy, and counts for nothing.
};

// How a robot's drive at a hazard ended. Places are in the world, as x, y, x, y and so on.
struct Stop {
  double margin_m = 0;  // From the robot's front at rest to the hazard. Negative if it got there.
  bool warned = false;  // A mark was confirmed. Otherwise it reacted only on reaching the hazard.
  double width_m = 0;
  std::vector<int> way_mm;
  std::vector<int> hazard_mm;
  std::vector<int> marks_mm;      // Some of the last that it took in,
  std::vector<int> seen_from_mm;  // and where its front was then.
  std::vector<int> rest_mm;
};

// One detector on a frame that shows the hazard, whether or not it is within the scored range.
struct ApproachFrame {
  int index = 0;
  double time_s = 0;
  double distance_m = 0;
  bool found = false;
  bool found_in_control = false;
};

// All that is kept of one detector on one trial. Reports are made from records alone.
struct TrialRecord {
  std::string experiment;
  std::string detector;
  Task task = Task::kStepEdge;
  Condition condition;
  int trial = 0;
  // Places in the suite, which give the order of a report's rows.
  int experiment_index = 0;
  int detector_index = 0;
  int condition_index = 0;
  // Conditions that differ in height alone share their controls, and have the same number here.
  int control_index = 0;
  int simulator_version = 0;
  // A recording is cut into so many independent passages, into which trials fall in turn. It is 0
  // where each trial is a scene of its own.
  int passages = 0;
  Condition drawn;  // What its scene was given: "floor" is "gravel". A recording has next to none.

  // False where the task means nothing on this hazard, or with `needs_motion`. There are then no
  // frames.
  bool applicable = true;
  bool needs_motion = false;  // The detector compares colour images, and the rig takes only one.
  std::optional<double> true_height_m;  // Signed, as a step's height is.
  double confirm_s = 0;
  std::optional<LongDrive> long_drive;
  // One of the `controls` beyond `trials`: the hazard gave its stretches, but was not played.
  bool unplayed = false;
  bool passable = false;  // Lower than score.passable_below_m, so stopping for it is a nuisance.
  bool skipped_over = false;  // The hazard crossed the scored range between two frames.
  // The detector that this one took turns with on every frame, in a serial pass; or its own name.
  std::string timed_against;
  bool timed_alone = false;         // Nothing else of ours was running beside the detector.
  std::optional<Stop> stop;         // If the robot drove at a hazard that it must not cross.
  std::vector<FrameRecord> frames;  // None where there is no hazard, as on a change of floor.
  std::vector<FrameRecord> control_frames;
  std::vector<ApproachFrame> approach;

  // Trials with the same number are not independent, and count as one in intervals and tests.
  [[nodiscard]] int Scene() const { return passages > 0 ? trial % passages : trial; }

  // What `stepbench replay` calls its hazard or its control.
  [[nodiscard]] std::string SequenceName(bool control = false) const;
};

// "quick-robot-c02-t003", or "quick-robot-c02-t003-control".
[[nodiscard]] std::string NameOfSequence(std::string_view experiment, int condition_index,
                                         int trial, bool control);

// Writes one file under RUN/records/, whole or not at all.
void SaveRecord(const std::filesystem::path& run, const TrialRecord& record);

// In the order of the suite: by experiment, detector, condition and trial.
[[nodiscard]] std::vector<TrialRecord> LoadRecords(const std::filesystem::path& run);

}  // namespace stepbench
