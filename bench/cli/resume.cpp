#include "bench/cli/resume.h"

#include <algorithm>
#include <mutex>
#include <utility>

#include <fmt/format.h>

#include "bench/saved_masks.h"
#include "bench/score_range.h"
#include "core/content_hash.h"
#include "core/error.h"
#include "core/version.h"

namespace stepbench {

namespace fs = std::filesystem;

namespace {

void ReplaceEvery(const std::string& part, const std::string& with, std::string& text) {
  for (auto at = text.find(part); at != std::string::npos; at = text.find(part, at + with.size())) {
    text.replace(at, part.size(), with);
  }
}

std::string ContentOf(const fs::path& file) { return "a file with checksum " + FileHash(file); }

void PlanCommandFiles(const DetectorPool& pool, Plan& plan) {
  for (const CommandFile& file : pool.Files()) {
    auto& entries = file.installed ? plan.local : plan.files;
    const std::string key = fmt::format("{} of {}", file.word, pool.name());
    if (!entries.contains(key) && !fs::is_empty(file.path)) {
      entries[key] = ContentOf(file.path);
    }
  }
}

// A file counts by its content, and a command without its folder, so that other checkouts agree.
void PlanDetectorOption(const std::string& prefix, const Declaration& option, Plan& plan) {
  const std::string key = prefix + option.key;
  const fs::path path = option.rule == "path" ? option.value.Text() : "";
  if (fs::is_directory(path)) {
    plan.local[key] = path;
    if (const fs::path folder = path / ""; folder.has_relative_path()) {
      ReplaceEvery(folder, "./", plan.shared[prefix + "detectors"]);
    }
  } else if (fs::is_regular_file(path)) {
    plan.shared[key] = ContentOf(path);
  } else if (!key.ends_with("timeout_s")) {  // Raising one mends trials that timed out.
    plan.shared.try_emplace(key, option.value.Toml());
  }
}

void PlanExperiment(const Experiment& experiment, Plan& plan) {
  const std::string prefix = experiment.name + ": ";
  for (const auto& [key, text] : experiment.identity.settings) {
    plan.shared[prefix + key] = text;
  }
  const Settings given = Settings::FromToml(experiment.toml, experiment.name);
  for (const Setting& setting : given.all()) {
    const auto starts = [&](const char* start) { return setting.key.starts_with(start); };
    if (std::ranges::any_of(std::array{"detectors", "gate.", "min_height.", "tables"}, starts)) {
      plan.shared[prefix + setting.key] = setting.value.Toml();
    }
  }
  for (const auto& pool : experiment.setups.front().detectors) {
    PlanCommandFiles(*pool, plan);
    for (const Declaration& option : pool->options()) {
      PlanDetectorOption(prefix, option, plan);
    }
  }
}

bool HasDamagedMasks(const TrialSpec& spec, const Suite& suite, const fs::path& run) {
  try {
    for (int d = 0; d < std::ssize(suite.SetupOf(spec).detectors); ++d) {
      std::ignore = LoadMasks(run, spec, d);
    }
    return false;
  } catch (const InputError&) {
    return true;
  }
}

// None unless the hazard has them all, its masks are whole, and no detector failed on it.
std::vector<TrialRecord> SavedRecordsOf(const TrialSpec& spec, const Suite& suite,
                                        const fs::path& run) {
  std::vector<TrialRecord> records;
  for (int d = 0; d < std::ssize(suite.SetupOf(spec).detectors); ++d) {
    auto record = FindRecord(run, {spec.experiment_index, d, spec.condition_index, spec.trial});
    if (!record || HasFailedFrames(*record)) {
      return {};
    }
    records.push_back(std::move(*record));
  }
  return HasDamagedMasks(spec, suite, run) ? std::vector<TrialRecord>() : records;
}

// Keeps the run's file of highest scores ahead of its records.
class ScoreKeeper {
 public:
  ScoreKeeper(const Suite& suite, const fs::path& run) : suite_(suite), run_(run) {
    RaiseHighestScores(run, {});
  }

  void Keep(const TrialRecord& record) {
    const Setup& setup =
        suite_.experiments().at(record.experiment_index).setups.at(record.condition_index);
    const DetectorPool& pool = *setup.detectors.at(record.detector_index);
    const std::scoped_lock lock(mutex_);
    if (pool.highest_score() > saved_[pool.name()]) {
      saved_[pool.name()] = pool.highest_score();
      RaiseHighestScores(run_, saved_);
    }
  }

 private:
  const Suite& suite_;
  const fs::path& run_;
  std::mutex mutex_;
  HighestScores saved_;
};

}  // namespace

Plan PlanOf(const std::string& command, const Suite& suite, const Arguments& arguments) {
  Plan plan;
  std::vector<std::string> names;
  for (const Experiment& experiment : suite.experiments()) {
    names.push_back(experiment.name);
    PlanExperiment(experiment, plan);
  }
  plan.shared["the command"] = command;
  plan.shared["the program's version"] = ProgramVersion();
  plan.shared["the program's build"] = ContentOf("/proc/self/exe");
  plan.shared["the simulator's version"] = std::to_string(kSimulatorVersion);
  plan.shared["the list of experiments"] = fmt::format("[{}]", fmt::join(names, ", "));
  if (const std::string& entry = arguments.time_against; !entry.empty()) {
    plan.shared["--time-against"] = entry.substr(0, entry.find('='));
  }
  for (const auto& [flag, given] :
       {std::pair("--normals", arguments.normals), std::pair("--flow", arguments.flow),
        std::pair("--cloud", arguments.cloud)}) {
    if (given) {
      plan.shared[flag] = "given";
    }
  }
  plan.local["--shard"] = Shard::Parse(arguments.shard).Text();
  if (arguments.slurm > 0) {
    plan.local["--slurm"] = std::to_string(arguments.slurm);
  }
  return plan;
}

std::vector<TrialSpec> TrialsOfShard(std::vector<TrialSpec> specs, Shard shard) {
  std::vector<TrialSpec> own;
  for (int group = -1; TrialSpec & spec : specs) {
    group += spec.control ? 1 : 0;
    if (group % shard.count == shard.index) {
      own.push_back(std::move(spec));
    }
  }
  return own;
}

void PlayWhatIsLeft(const std::vector<TrialSpec>& specs, const Suite& suite, Workload workload,
                    const fs::path& run, const std::string& label, const Console& console) {
  std::vector<TrialSpec> left;
  for (auto control = specs.begin(); control != specs.end();) {
    const auto end = std::ranges::find(control + 1, specs.end(), true, &TrialSpec::control);
    const bool control_is_lost = HasDamagedMasks(*control, suite, run);
    left.push_back(*control);
    for (auto hazard = control + 1; hazard != end; ++hazard) {
      const std::vector<TrialRecord> saved =
          control_is_lost ? std::vector<TrialRecord>() : SavedRecordsOf(*hazard, suite, run);
      std::ranges::for_each(saved, workload.keep);
      if (saved.empty()) {
        left.push_back(*hazard);
      }
    }
    if (left.back().control) {
      left.pop_back();
    }
    control = end;
  }
  if (left.size() < specs.size()) {
    console.err << fmt::format("{}: {} of {} were played before.\n", label,
                               specs.size() - left.size(), specs.size());
  }
  workload.run = run;
  ScoreKeeper scores(suite, run);
  workload.keep = [&, show = workload.keep](const TrialRecord& record) {
    scores.Keep(record);
    SaveRecord(run, record);
    show(record);
  };
  Progress progress(console, label, left.size());
  RunTrials(left, workload, progress);
}

}  // namespace stepbench
