#pragma once

#include <memory>
#include <string>
#include <vector>

#include "bench/floors/recorded_trial.h"
#include "bench/hosts/detector_pool.h"
#include "bench/suite/saved_suite.h"
#include "bench/suite/suite_file.h"
#include "bench/suite/trial_spec.h"
#include "core/config/options.h"
#include "reports/records/run_info.h"

namespace stepbench {

// The keys under [min_height].
struct HeightSearchOptions {
  double width_m = 0.01;
  std::array<double, 2> range_m = {0.01, 0.2};
  int max_trials = 200;
};

// The keys under [safe_speed].
struct SpeedSearchOptions {
  double share = 0.99;
  std::array<double, 2> range_mps = {};
  double step = 0.05;
};

// One condition, ready to run.
struct Setup {
  Condition condition;
  int control_index = 0;  // Shared by the conditions that differ from this one in height alone.
  int trials = 20;
  int controls = 0;  // At least `trials`.
  bool paired = true;
  int first_trial = 0;  // Unpaired conditions number their trials on, so that no two are one scene.
  Random random{0};     // Each trial is a fork of this.
  World world;
  RecordedSpan recorded;  // It has a floor if the scenes are a recording's.
  DetectorPools detectors;
  HeightSearchOptions min_height;
  SpeedSearchOptions safe_speed;

  // Refuses commands that do not start, and detectors that cannot be given what they read.
  void CheckDetectors() const;

  [[nodiscard]] bool Runs(const std::string& detector) const {
    return std::ranges::count(detectors, detector, &DetectorPool::name) > 0;
  }
};

// What a suite can name, beyond what the simulator has.
struct Catalogue {
  std::vector<DetectorKind> detectors;
  std::vector<std::string_view> tables;
};

// Declares every key of an experiment but its sweep.
[[nodiscard]] Setup ConfigureSetup(Options options, const Catalogue& catalogue);

struct Experiment {
  std::string name;
  std::vector<Setup> setups;
  std::string toml;  // Its effective settings.
  ExperimentIdentity identity;
};

class Suite {
 public:
  // Checks every key in every condition, so that a mistake stops the run before any work.
  Suite(const std::vector<SettingsFile>& experiments, std::string name, const Catalogue& catalogue);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] const std::vector<Experiment>& experiments() const { return experiments_; }
  [[nodiscard]] const Setup& SetupOf(const TrialSpec& spec) const;

  // A control goes by the first of the conditions that share it.
  [[nodiscard]] TrialSpec SpecOf(int experiment, int condition, int trial, bool control) const;

  // Every trial, each control just before the hazards that share it.
  [[nodiscard]] std::vector<TrialSpec> Trials() const;

  [[nodiscard]] std::unique_ptr<StagedTrial> Stage(const TrialSpec& spec) const;

  [[nodiscard]] SuiteText Text() const;
  [[nodiscard]] std::vector<ExperimentIdentity> Identities() const;

 private:
  void RefuseUnseenHazards() const;

  std::string name_;
  std::vector<Experiment> experiments_;
};

}  // namespace stepbench
