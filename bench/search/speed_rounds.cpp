#include <set>

#include "bench/catalogue.h"
#include "bench/search/rounds.h"
#include "bench/search/speed_search.h"
#include "bench/suite/sweep.h"

namespace stepbench {
namespace {

// False stops need only be told from one in two, so most trials do without a control.
constexpr int kControlsPerBlock = 36;

// None if the robot does not drive up to a hazard in every condition.
std::optional<SpeedSearchOptions> SpeedOptionsOf(const Settings& settings) {
  const Sweep sweep(settings);
  std::optional<SpeedSearchOptions> search;
  std::set<double> speeds_mps;
  for (const Condition& condition : sweep.Conditions()) {
    const Options options(sweep.SettingsAt(condition));
    const Setup setup = ConfigureSetup(options, FullCatalogue());
    for (const auto& [key, value] : condition) {
      if (key.starts_with("safe_speed.")) {
        options.Refuse(key, "it cannot be an axis of `safe-speed`. Give it one value.");
      }
    }
    const MotionOptions& motion = setup.world.rig.motion;
    if (!setup.world.scenes.has_hazard || setup.recorded.floor || motion.path == "still" ||
        motion.path == "turn" || motion.frames > 0) {
      return std::nullopt;
    }
    search = setup.safe_speed;
    speeds_mps.insert(motion.speed_mps);
  }
  if (speeds_mps.size() > 1 && settings.Find("safe_speed.range_mps") == nullptr) {
    search->range_mps = {*speeds_mps.begin(), *speeds_mps.rbegin()};
  }
  return search;
}

// The speed becomes the last axis, and every detector is scored as keep-out.
void PutSpeedLadder(const SpeedSearchOptions& options, Settings& settings) {
  const std::string speed_key(kSpeedKey);
  for (const std::string& key :
       std::array<std::string, 5>{speed_key, "trials", "controls", "paired", "score.task"}) {
    settings.Erase(key);
    settings.Erase("sweep." + key);
  }
  const SpeedSearch search(options);
  Value::List ladder;
  std::ranges::transform(search.ladder_mps(), std::back_inserter(ladder),
                         [](double speed) { return Value{speed}; });
  const std::string origin = "safe-speed";
  settings.Set({"sweep." + speed_key, {ladder}, origin});
  settings.Set({"safe_speed.range_mps",
                {Value::List{{options.range_mps[0]}, {options.range_mps[1]}}},
                origin});
  settings.Set({std::string(kSafeShareKey), {options.share}, origin});
  settings.Set({"score.task", {std::string("keep-out")}, origin});
  settings.Set(
      {"trials", {std::int64_t{search.claim().FirstScene(SpeedClaim::kAttempts)}}, origin});
}

Suite SpeedLadderSuite(const SettingsChoice& choice, Observer& observer) {
  if (const Setting* trials = choice.overrides.Find("trials")) {
    throw InputError(
        "{}: `safe-speed` plays as many trials as its claim needs. For fewer, lower "
        "safe_speed.share.",
        trials->origin);
  }
  const SettingsFile file = OpenSuiteFile(choice.name);
  std::vector<SettingsFile> experiments;
  for (SettingsFile& experiment : ExpandSuite(file, choice.overrides)) {
    if (const std::optional<SpeedSearchOptions> search = SpeedOptionsOf(experiment.settings)) {
      PutSpeedLadder(*search, experiment.settings);
      experiments.push_back(std::move(experiment));
    } else {
      observer.Note(
          fmt::format("{} is left out: it does not drive up to a hazard.", experiment.name));
    }
  }
  if (experiments.empty()) {
    throw InputError(
        "{} has no speed to search. It takes a simulated hazard, a rig.path that travels, such as "
        "approach, and no rig.frames.",
        file.name);
  }
  return {experiments, file.name, FullCatalogue()};
}

class SpeedRounds final : public Rounds {
 public:
  explicit SpeedRounds(const Suite& ladder) : ladder_(ladder) {
    for (int e = 0; const Experiment& experiment : ladder.experiments()) {
      const SpeedSearch search(experiment.setups.front().safe_speed);
      for (int c = 0; c < std::ssize(experiment.setups);
           c += static_cast<int>(search.ladder_mps().size())) {
        points_[{e, c}].resize(experiment.setups[c].detectors.size(), {search});
      }
      ++e;
    }
  }

  std::vector<TrialSpec> Next() override {
    std::vector<TrialSpec> specs;
    std::set<std::array<int, 3>> controls;
    for (auto& [place, contenders] : points_) {
      const auto [experiment, first_condition] = place;
      const SpeedClaim& claim = contenders.front().search.claim();
      for (const SpeedRound& round : RoundsOf(contenders)) {
        const int condition = first_condition + round.rung;
        const int first = round.attempt < 0 ? 0 : claim.FirstScene(round.attempt);
        int& played = played_[{experiment, condition, round.attempt}];
        const int room = round.attempt < 0 ? SpeedClaim::kScouts : claim.BlockSize();
        for (; played < std::min(round.trials, room); ++played) {
          specs.push_back(ladder_.SpecOf(experiment, condition, first + played, /*control=*/false));
          if (controls.insert({experiment, specs.back().control_index, first + played}).second) {
            specs.push_back(
                ladder_.SpecOf(experiment, condition, first + played, /*control=*/true));
            specs.back().unplayed = played >= kControlsPerBlock;
          }
        }
      }
    }
    SortTrials(specs);
    return specs;
  }

  void Keep(const TrialRecord& record) override {
    const std::scoped_lock lock(mutex_);
    auto& [place, contenders] =
        *std::prev(points_.upper_bound({record.experiment_index, record.condition_index}));
    auto& [search, tested] = contenders[record.detector_index];
    AddTrial(search.claim(), record,
             tested[search.ladder_mps()[record.condition_index - place[1]]]);
  }

 private:
  struct Contender {
    SpeedSearch search;
    TestedSpeeds tested;
  };

  // All choose their speeds for an attempt before any of its scenes is played.
  static std::vector<SpeedRound> RoundsOf(std::vector<Contender>& contenders) {
    std::vector<SpeedRound> rounds;
    for (auto& [search, tested] : contenders) {
      if (const std::optional<SpeedRound> round = search.Next(tested)) {
        rounds.push_back(*round);
      }
    }
    const int earliest =
        rounds.empty() ? 0 : std::ranges::min(rounds, {}, &SpeedRound::attempt).attempt;
    std::erase_if(rounds, [&](const SpeedRound& round) { return round.attempt > earliest; });
    return rounds;
  }

  const Suite& ladder_;
  std::map<std::array<int, 2>, std::vector<Contender>>
      points_;                                // By experiment and first condition.
  std::map<std::array<int, 3>, int> played_;  // By experiment, condition and attempt.
  std::mutex mutex_;
};

}  // namespace

RunResult SearchSafeSpeed(const SettingsChoice& suite, const Destination& output,
                          Observer& observer) {
  const Suite ladder = SpeedLadderSuite(suite, observer);
  SpeedRounds rounds(ladder);
  return PlayRounds("safe-speed", ladder, rounds, OutputOf(output, {suite}), observer);
}

}  // namespace stepbench
