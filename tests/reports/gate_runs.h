#pragma once

// Runs of a made-up detector, with the spread between trials that the built-in ones show.

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "core/random.h"
#include "reports/gate/snapshot.h"
#include "tests/reports/records.h"

namespace stepbench {

struct MadeUpDetector {
  std::string name = "mine";
  std::array<double, 4> recall = {0.25, 0.75, 0.8, 0.8};  // At each height.
  double precision = 0.75;
  double false_alarms = 0;  // The share of controls in which it marks the hazard's place.
  std::optional<double> distance_error_m = 0.01;
  double time_ms = 10;
  double stall_ms = 0;   // Added to one frame in ten.
  double sight_m = 0.9;  // In the average scene.
  bool noisy = false;    // Whether its luck differs from run to run.
  int trials = 60;
  int controls = 140;
};

// Other work stretches whole trials, and holds up three frames in ten by as much as five times.
inline double BusyTimeMs(double time_ms, double load, Random& random) {
  return time_ms * load * std::exp(0.1 * random.Normal()) *
         (random.Chance(0.3) ? random.Uniform(1, 5) : 1);
}

inline std::vector<TrialRecord> MadeUpRecords(const MadeUpDetector& detector, const Random& world,
                                              int run) {
  constexpr int kFrames = 6;
  std::vector<TrialRecord> records;
  int calls = 0;
  for (int trial = 0; trial < detector.controls; ++trial) {
    Random scene = world.Fork("scene").Fork(trial);
    Random luck = world.Fork("luck").Fork(detector.noisy ? run : 0).Fork(trial);
    Random clock = world.Fork("clock").Fork(run).Fork(trial);
    const double load = scene.Uniform(1, 2);
    const double recall_shift = 0.15 * scene.Normal() + 0.07 * luck.Normal();
    const double precision_shift = 0.1 * scene.Normal() + 0.05 * luck.Normal();
    const double pixels = 500 * std::exp(0.5 * scene.Normal());
    const bool alarm = luck.Chance(detector.false_alarms);
    const bool stop = luck.Chance(0.1) || alarm;
    const auto next_time_ms = [&] {
      return BusyTimeMs(detector.time_ms, load, clock) +
             (++calls % 10 == 0 ? detector.stall_ms : 0);
    };
    std::vector<FrameRecord> control;
    for (int i = 0; i < kFrames; ++i) {
      control.push_back(FrameWith(i, alarm ? 10 : 0, 0, stop ? 50 : 0));
      control.back().false_blob = stop;
      control.back().time_ms = next_time_ms();
    }
    for (int height = 0; height < 4; ++height) {
      TrialRecord& record = records.emplace_back(TrialWith({}, control, trial, height));
      record.detector = detector.name;
      record.unplayed = trial >= detector.trials;
      const double recall = detector.recall.at(height) + recall_shift + 0.07 * luck.Normal();
      const double precision =
          std::clamp(detector.precision + precision_shift + 0.05 * luck.Normal(), 0.0, 1.0);
      for (int i = 0; i < kFrames && !record.unplayed; ++i) {
        const double found = std::clamp(recall + luck.Spread(0.15), 0.0, 1.0);
        FrameRecord& frame = record.frames.emplace_back(
            FrameWith(i, static_cast<int>(std::lround(10 * found)),
                      static_cast<int>(pixels * found * precision),
                      static_cast<int>(pixels * found * (1 - precision))));
        frame.pixels.others = 10000;
        frame.time_ms = next_time_ms();
        if (const double error = luck.Uniform(0, 2); detector.distance_error_m) {
          frame.distance_m = error * *detector.distance_error_m;
        }
      }
      const double sight_m = detector.sight_m + 0.3 * (recall - detector.recall.at(height));
      for (int i = 0; i < 15 && !record.unplayed; ++i) {
        const double distance_m = 1.2 - 0.07 * i;
        record.approach.push_back({i, i / 5.0, distance_m, distance_m < sight_m});
      }
    }
  }
  return records;
}

inline Snapshot SnapshotOfRecords(const std::vector<TrialRecord>& records) {
  return {.simulator_version = 1, .experiments = {{.name = "up"}}, .entries = GateEntries(records)};
}

inline Snapshot MadeUpRun(const MadeUpDetector& detector, const Random& world = Random(1),
                          int run = 0) {
  return SnapshotOfRecords(MadeUpRecords(detector, world, run));
}

// The detector in turns with one that takes 10 ms.
inline Snapshot MadeUpTimedRun(const MadeUpDetector& detector, const Random& world = Random(1)) {
  std::vector<TrialRecord> records = MadeUpRecords({.name = "old"}, world, 0);
  std::ranges::move(MadeUpRecords(detector, world, 1), std::back_inserter(records));
  for (TrialRecord& record : records) {
    record.timed_against = "old";
  }
  return SnapshotOfRecords(records);
}

}  // namespace stepbench
