#include "bench/suite/suite.h"

#include <map>

#include "bench/suite/effective_settings.h"
#include "bench/suite/recorded_world.h"
#include "bench/suite/sweep.h"
#include "core/error.h"
#include "reports/analysis/safe_speed.h"
#include "reports/gate/rules.h"
#include "sim/simulation.h"

namespace stepbench {
namespace {

// Taking the hazard away leaves the same scene whatever its height or kind, so such conditions
// share one control. Its height is given as 0.
Condition ControlCondition(const Setup& setup) {
  Condition condition = setup.condition;
  std::erase_if(condition,
                [&](const auto& axis) { return axis.first == setup.world.scenes.hazard_kind_key; });
  for (auto& [key, value] : condition) {
    if (key == kHeightKey) {
      value = {0.0};
    }
  }
  return condition;
}

// Conditions whose detector has the same options share its instances.
void SharePools(Setup& setup, std::map<std::string, std::shared_ptr<DetectorPool>>& pools) {
  for (std::shared_ptr<DetectorPool>& pool : setup.detectors) {
    pool = pools.try_emplace(pool->Identity(), pool).first->second;
  }
}

// Such an axis would give rows that differ in their labels alone.
void RefuseAxesOfAbsentDetectors(const Setup& setup, const Options& options) {
  for (const auto& axis : setup.condition) {
    const auto owns = [&](const auto& pool) {
      return axis.first.starts_with(fmt::format("detector.{}.", pool->name()));
    };
    if (axis.first.starts_with("detector.") && !setup.detectors.empty() &&
        std::ranges::none_of(setup.detectors, owns)) {
      options.Refuse(axis.first,
                     "that detector is not among `detectors`. Add it, or drop this axis.");
    }
  }
}

// A file may hold them, as a fitted rig does, and they serve a sweep that has both methods.
void RefuseKeysIdleInStereo(const Setup& setup, const Sweep& sweep, const Options& options) {
  if (!setup.world.rig.depth.stereo || sweep.Varies("rig.depth_sensor.method")) {
    return;
  }
  for (const Declaration& option : options.declarations()) {
    const Setting* given = options.Peek(option.key);
    if (given != nullptr && (sweep.Varies(option.key) || given->origin == "--set") &&
        IsIdleInStereo(option.key)) {
      options.Refuse(option.key,
                     "stereo matching makes its own noise and holes. Set keys under "
                     "rig.depth_sensor.stereo, or rig.depth_sensor.method = \"model\".");
    }
  }
}

// A hazard that is skipped over is a miss. On a floor without one, there would be nothing to count.
bool CanBeScored(const SequenceTruth& truth) {
  return (truth.skipped_over && truth.has_hazard) ||
         std::ranges::any_of(truth.frames, &FrameFacts::scored);
}

bool NamesRecording(const Options& options) {
  const Setting* family = options.Peek("scene.family");
  return family != nullptr && family->value.Text() == kRecordingFamily;
}

HeightSearchOptions ConfigureHeightSearch(Options options) {
  HeightSearchOptions search;
  options.Number("width_m", search.width_m, {0.001, 1},
                 "`min-height` stops when the 95% interval is this narrow");
  options.Numbers("range_m", search.range_m, {0.002, 3},
                  "Heights that it searches; unless set, the span of the swept ones");
  if (search.range_m[0] >= search.range_m[1]) {
    options.Refuse("range_m", "must go from a lower height to a higher one, such as [0.01, 0.2].");
  }
  options.Integer("max_trials", search.max_trials, {1, 5000},
                  "Its budget of scenes at each point of the other axes");
  return search;
}

SpeedSearchOptions ConfigureSpeedSearch(Options options, double speed_mps) {
  SpeedSearchOptions search{
      .range_mps = {std::max(speed_mps / 4, 0.01), std::min(4 * speed_mps, 10.0)}};
  options.Number("share", search.share, {0.5, 0.999}, "Of trials in which the robot must stop");
  options.Numbers("range_mps", search.range_mps, {0.01, 10},
                  "Speeds that `safe-speed` searches; unless set, the span of any swept ones");
  if (search.range_mps[0] >= search.range_mps[1]) {
    options.Refuse("range_mps", "must go from a lower speed to a higher one, such as [0.5, 3].");
  }
  options.Number("step", search.step, {0.01, 1}, "From one of them to the next, as a share");
  return search;
}

Experiment MakeExperiment(const SettingsFile& file, const Catalogue& catalogue) {
  const Sweep sweep(file.settings);
  Experiment experiment{.name = file.name};
  EffectiveSettings effective;
  std::optional<Options> first;
  std::map<std::string, int> controls;
  std::map<std::string, std::shared_ptr<DetectorPool>> pools;
  std::int64_t scenes = 0;
  for (const Condition& condition : sweep.Conditions()) {
    const Options options(sweep.SettingsAt(condition));
    Setup& setup = experiment.setups.emplace_back(ConfigureSetup(options, catalogue));
    setup.condition = condition;
    if (setup.recorded.floor) {
      RefuseIdleKeys(condition, options);
    } else if (NamesRecording(options)) {
      options.Refuse("scene.recording", "must name a recording of a floor without a step.");
    }
    RefuseKeysIdleInStereo(setup, sweep, options);
    const Condition of_control = setup.paired ? ControlCondition(setup) : condition;
    setup.control_index =
        controls.try_emplace(ConditionText(of_control), controls.size()).first->second;
    setup.first_trial = setup.paired ? 0 : static_cast<int>(scenes);
    scenes += setup.controls;
    SharePools(setup, pools);
    effective.Add(options);
    first = first.value_or(options);
  }
  effective.RefuseUnknownKeys(*first, sweep.SettingsAt(experiment.setups.front().condition));
  RefuseAxesOfAbsentDetectors(experiment.setups.front(), *first);
  experiment.toml = effective.Toml(sweep);
  experiment.identity = effective.Identity(file.name, sweep);
  return experiment;
}

}  // namespace

void Setup::CheckDetectors() const {
  for (const std::shared_ptr<DetectorPool>& pool : detectors) {
    pool->Check();
    if (recorded.floor) {
      RequireImagesFor(*pool, *recorded.floor);
    }
  }
}

Setup ConfigureSetup(Options options, const Catalogue& catalogue) {
  Setup setup;
  options.Integer("trials", setup.trials, {1, 1e6}, "Scenes for each condition");
  options.Integer("controls", setup.controls, {0, 1e6},
                  "Scenes without the hazard, if more are wanted than `trials`");
  setup.controls = std::max(setup.controls, setup.trials);
  options.Flag(
      "paired", setup.paired,
      "Conditions share their scenes, to be compared. False gives each its own, to be pooled");
  std::uint64_t seed = 1;
  options.Seed("seed", seed, "Decides every scene, path and noise");
  struct Streams {
    std::string_view name;
    Use use;
  };
  static constexpr std::array kStreams = {Streams{"evaluation", Use::kEvaluation},
                                          Streams{"tuning", Use::kTuning},
                                          Streams{"training", Use::kTraining}};
  const Streams& streams = options.Entry("streams", "evaluation", kStreams,
                                         "Tune on scenes that no evaluation seed can give");
  setup.random = Random(seed, streams.use);
  if (NamesRecording(options)) {
    setup.world = ConfigureRecordedWorld(options, setup.recorded);
  } else if (options.Peek("scene.things_from") != nullptr) {
    setup.world = ConfigureWorldAmongThings(options);
  } else {
    setup.world = ConfigureWorld(options);
  }
  setup.detectors = ConfigureDetectors(options, catalogue.detectors);
  setup.min_height = ConfigureHeightSearch(options.Section("min_height"));
  setup.safe_speed =
      ConfigureSpeedSearch(options.Section("safe_speed"), setup.world.rig.motion.speed_mps);
  DeclareGate(options);
  std::vector<std::string> tables;
  const std::string known = fmt::to_string(fmt::join(catalogue.tables, ", "));
  options.Texts("tables", tables, "More tables for the report: " + known);
  for (const std::string& name : tables) {
    if (std::ranges::count(catalogue.tables, name) == 0) {
      options.Refuse("tables", fmt::format("may hold only: {}.", known));
    }
  }
  return setup;
}

Suite::Suite(const std::vector<SettingsFile>& experiments, std::string name,
             const Catalogue& catalogue)
    : name_(std::move(name)) {
  double sequences = 0;
  for (const SettingsFile& file : experiments) {
    const std::vector<Setup>& setups =
        experiments_.emplace_back(MakeExperiment(file, catalogue)).setups;
    // A search plays only a few of its speeds.
    const bool searched = experiments_.back().identity.given.contains(std::string(kSafeShareKey));
    sequences += (searched ? 0.05 : 1) * (1.0 + setups.size()) *
                 std::ranges::max_element(setups, {}, &Setup::controls)->controls;
    if (constexpr int kMostSequences = 2'000'000; sequences > kMostSequences) {
      throw InputError("{} takes the suite past {} sequences. Lower `trials`, or split the suite.",
                       file.name, kMostSequences);
    }
  }
  RefuseUnseenHazards();
}

const Setup& Suite::SetupOf(const TrialSpec& spec) const {
  return experiments_[spec.experiment_index].setups[spec.condition_index];
}

TrialSpec Suite::SpecOf(int experiment, int condition, int trial, bool control) const {
  const std::vector<Setup>& setups = experiments_[experiment].setups;
  const Setup& setup =
      control ? *std::ranges::find(setups, setups[condition].control_index, &Setup::control_index)
              : setups[condition];
  return {experiments_[experiment].name,
          experiment,
          control ? ControlCondition(setup) : setup.condition,
          static_cast<int>(&setup - setups.data()),
          setup.control_index,
          trial,
          control};
}

std::vector<TrialSpec> Suite::Trials() const {
  std::vector<TrialSpec> specs;
  for (int e = 0; e < std::ssize(experiments_); ++e) {
    int controls = 0;
    for (int c = 0; const Setup& setup : experiments_[e].setups) {
      const bool first_with_control = setup.control_index == controls;
      controls += first_with_control ? 1 : 0;
      TrialSpec hazard = SpecOf(e, c, 0, /*control=*/false);
      TrialSpec control = SpecOf(e, c, 0, /*control=*/true);
      for (int trial = 0; trial < setup.controls; ++trial) {
        hazard.trial = control.trial = setup.first_trial + trial;
        hazard.unplayed = trial >= setup.trials;
        specs.push_back(hazard);
        if (first_with_control) {
          specs.push_back(control);
        }
      }
      ++c;
    }
  }
  SortTrials(specs);
  return specs;
}

std::unique_ptr<StagedTrial> Suite::Stage(const TrialSpec& spec) const {
  const Setup& setup = SetupOf(spec);
  const SceneRequest request{setup.random.Fork(spec.trial), spec.trial, spec.control};
  if (setup.recorded.floor) {
    return std::make_unique<RecordedTrial>(setup.world, request, setup.recorded);
  }
  return std::make_unique<Simulation>(setup.world, request);
}

SuiteText Suite::Text() const {
  SuiteText text;
  for (const Experiment& experiment : experiments_) {
    text.emplace_back(experiment.name, experiment.toml);
  }
  return text;
}

std::vector<ExperimentIdentity> Suite::Identities() const {
  std::vector<ExperimentIdentity> identities;
  for (const Experiment& experiment : experiments_) {
    ExperimentIdentity& identity = identities.emplace_back(experiment.identity);
    for (const Setup& setup : experiment.setups) {
      identity.records_per_detector += setup.controls;
    }
  }
  return identities;
}

void Suite::RefuseUnseenHazards() const {
  for (int e = 0; e < std::ssize(experiments_); ++e) {
    int checked = 0;
    for (int c = 0; const Setup& setup : experiments_[e].setups) {
      TrialSpec spec{.experiment_index = e,
                     .condition_index = c++,
                     .trial = setup.first_trial,
                     .control = true};
      if (setup.control_index < checked) {
        continue;
      }
      ++checked;
      while (!CanBeScored(Stage(spec)->Truth())) {
        if (++spec.trial - setup.first_trial < std::min(setup.trials, 50)) {
          continue;
        }
        const Zone& zone = setup.world.zone;
        throw InputError(
            "{}{}: the hazard is never within score.range_m = [{}] and score.region = [{:.3g}]. "
            "Change those, scene.distance_m, or the rig's height and pitch.",
            experiments_[e].name,
            setup.condition.empty() ? "" : " at " + ConditionText(setup.condition),
            fmt::join(zone.range_m, ", "), fmt::join(zone.region, ", "));
      }
    }
  }
}

}  // namespace stepbench
