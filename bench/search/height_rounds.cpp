#include "bench/search/height_rounds.h"

#include <algorithm>
#include <iterator>
#include <set>

#include "bench/catalogue.h"
#include "bench/suite/sweep.h"
#include "core/error.h"

namespace stepbench {
namespace {

// None if no condition of the experiment has a height to set.
std::optional<HeightSearchOptions> SearchOptionsOf(const Settings& settings) {
  const Sweep sweep(settings);
  std::optional<HeightSearchOptions> search;
  std::set<double> heights_m;
  Setup setup;  // It keeps a recording open for the next condition.
  for (const Condition& condition : sweep.Conditions()) {
    const Options options(sweep.SettingsAt(condition));
    setup = ConfigureSetup(options, FullCatalogue());
    for (const auto& [key, value] : condition) {
      if (key.starts_with("min_height.")) {
        options.Refuse(key, "it cannot be an axis of `min-height`. Give it one value.");
      }
    }
    const auto height = std::ranges::find(options.declarations(), kHeightKey, &Declaration::key);
    if (height != options.declarations().end()) {
      search = setup.min_height;
      heights_m.insert(height->value.Number().value_or(0));
    }
  }
  heights_m.erase(0);  // An object's own size.
  if (search && sweep.Varies(kHeightKey) && heights_m.size() > 1 &&
      settings.Find("min_height.range_m") == nullptr) {
    search->range_m = {*heights_m.begin(), *heights_m.rbegin()};
  }
  return search;
}

void PutLadder(const HeightSearchOptions& search, Settings& settings) {
  const std::string height_key(kHeightKey);
  for (const std::string& key :
       std::array<std::string, 4>{height_key, "trials", "controls", "paired"}) {
    settings.Erase(key);
    settings.Erase("sweep." + key);
  }
  const auto list = [](const auto& numbers) {
    Value::List values;
    std::ranges::transform(numbers, std::back_inserter(values),
                           [](double number) { return Value{number}; });
    return Value{values};
  };
  const std::string origin = "min_height.range_m and min_height.width_m";
  settings.Set({"sweep." + height_key, list(HeightSearch(search).ladder_m()), origin});
  settings.Set({"min_height.range_m", list(search.range_m), origin});
  settings.Set({"trials", {std::int64_t{search.max_trials}}, "min_height.max_trials"});
}

}  // namespace

Suite LadderSuite(const std::string& name_or_path, const Settings& overrides, Observer& observer) {
  const SettingsFile file = OpenSuiteFile(name_or_path);
  std::vector<SettingsFile> experiments;
  for (SettingsFile& experiment : ExpandSuite(file, overrides)) {
    if (const std::optional<HeightSearchOptions> search = SearchOptionsOf(experiment.settings)) {
      PutLadder(*search, experiment.settings);
      experiments.push_back(std::move(experiment));
    } else {
      observer.Note(
          fmt::format("{} is left out: its scenes have no {}.", experiment.name, kHeightKey));
    }
  }
  if (experiments.empty()) {
    throw InputError("{} has no height to search. Choose a scene.family that takes {}.", file.name,
                     kHeightKey);
  }
  return {experiments, file.name, FullCatalogue()};
}

HeightRounds::HeightRounds(const Suite& ladder_suite) : candidates_(ladder_suite.Trials()) {
  for (int e = 0; const Experiment& experiment : ladder_suite.experiments()) {
    const HeightSearch search(experiment.setups.front().min_height);
    const int rungs = static_cast<int>(search.ladder_m().size());
    for (int c = 0; c < std::ssize(experiment.setups); c += rungs) {
      const std::string axes = ConditionText(WithoutHeight(experiment.setups[c].condition));
      points_.emplace(std::array{e, c},
                      Point{.name = experiment.name + (axes.empty() ? "" : " at " + axes),
                            .lowest = &experiment.setups[c],
                            .search = search});
    }
    ++e;
  }
}

std::vector<TrialSpec> HeightRounds::Next() {
  std::set<std::array<int, 3>> hazards;
  std::set<std::array<int, 3>> controls;
  for (auto& [place, point] : points_) {
    const auto [experiment, first_condition] = place;
    const HeightRound round = point.spent == 0 ? point.search.FirstRound()
                                               : point.search.NextRound(point.Fits(), point.spent);
    for (int i = 0; i < round.trials && !round.rungs.empty(); ++i, ++point.spent) {
      controls.insert({experiment, point.lowest->control_index, point.spent});
      for (const int rung : round.rungs) {
        hazards.insert({experiment, first_condition + rung, point.spent});
      }
    }
  }
  std::vector<TrialSpec> specs;
  std::ranges::copy_if(candidates_, std::back_inserter(specs), [&](const TrialSpec& spec) {
    return spec.control
               ? controls.contains({spec.experiment_index, spec.control_index, spec.trial})
               : hazards.contains({spec.experiment_index, spec.condition_index, spec.trial});
  });
  return specs;
}

void HeightRounds::Keep(const TrialRecord& record) {
  const std::scoped_lock lock(mutex_);
  auto& [place, point] =
      *std::prev(points_.upper_bound({record.experiment_index, record.condition_index}));
  point.trials[record.detector_index].push_back(
      {point.search.ladder_m()[record.condition_index - place[1]], record.trial, OutcomeOf(record),
       record.passages});
}

std::vector<MinHeight> HeightRounds::Point::Fits() const {
  std::vector<MinHeight> fits;
  for (const auto& [detector, of_detector] : trials) {
    if (std::optional<MinHeight> fit = FitMinHeight(of_detector)) {
      fit->detector = lowest->detectors[detector]->name();
      fits.push_back(std::move(*fit));
    }
  }
  return fits;
}

std::vector<std::string> HeightRounds::Endings() const {
  std::vector<std::string> lines;
  for (const auto& [place, point] : points_) {
    const HeightSearchOptions& options = point.lowest->min_height;
    const std::vector<MinHeight> fits = point.Fits();
    if (fits.empty()) {
      lines.push_back(
          fmt::format("{}: there is no hazard that its detectors look for.", point.name));
    }
    for (const MinHeight& fit : fits) {
      std::string ending = fmt::format("the answer is {}", fit.StatusName());
      if (!point.search.IsSettled(fit)) {
        ending = "the budget is spent. Raise min_height.max_trials or --width";
        if (const int passages = fit.tested.front().passages;
            passages > 0 && passages < kTrialsToShowRate) {
          ending = fmt::format("{} passages cannot settle it. Record for longer", passages);
        }
      } else if (fit.status == HeightStatus::kMeasured) {
        ending = fmt::format("the interval is no wider than {:g} cm", 100 * options.width_m);
      }
      lines.push_back(fmt::format("{}, {}: stopped after {} scenes, as {}.", point.name,
                                  fit.detector, point.spent, ending));
    }
  }
  return lines;
}

}  // namespace stepbench
