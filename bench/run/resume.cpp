#include "bench/run/resume.h"

#include <algorithm>
#include <utility>

#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>

#include "bench/scoring/saved_masks.h"
#include "core/error.h"
#include "core/os/content_hash.h"
#include "core/version.h"

namespace stepbench {

namespace fs = std::filesystem;

namespace {

void PlanCommandFiles(const DetectorPool& pool, Plan& plan) {
  for (const CommandFile& file : pool.Files()) {
    auto& entries = file.installed ? plan.local : plan.files;
    const std::string key = fmt::format("{} of {}", file.word, pool.name());
    if (!entries.contains(key) && !fs::is_empty(file.path)) {
      entries[key] = ChecksumText(file.path);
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
      boost::replace_all(plan.shared[prefix + "detectors"], folder.string(), "./");
    }
  } else if (fs::is_regular_file(path)) {
    plan.shared[key] = ChecksumText(path);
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

bool HasDamagedMasks(const TrialSpec& spec, int detectors, const fs::path& run) {
  try {
    for (int d = 0; d < detectors; ++d) {
      std::ignore = LoadMasks(run, spec, d);
    }
    return false;
  } catch (const InputError&) {
    return true;
  }
}

// None unless the hazard has them all, its masks are whole, and no detector failed on it.
std::vector<TrialRecord> SavedRecordsOf(const TrialSpec& spec, int detectors, const fs::path& run) {
  std::vector<TrialRecord> records;
  for (int d = 0; d < detectors; ++d) {
    auto record = FindRecord(run, {spec.experiment_index, d, spec.condition_index, spec.trial});
    if (!record || HasFailedFrames(*record)) {
      return {};
    }
    records.push_back(std::move(*record));
  }
  return HasDamagedMasks(spec, detectors, run) ? std::vector<TrialRecord>() : records;
}

}  // namespace

Plan PlanOf(const std::string& command, const Suite& suite, Shard shard) {
  Plan plan;
  std::vector<std::string> names;
  for (const Experiment& experiment : suite.experiments()) {
    names.push_back(experiment.name);
    PlanExperiment(experiment, plan);
  }
  plan.shared["the command"] = command;
  plan.shared["the program's version"] = ProgramVersion();
  plan.shared["the program's build"] = ChecksumText("/proc/self/exe");
  plan.shared["the simulator's version"] = std::to_string(kSimulatorVersion);
  plan.shared["the list of experiments"] = fmt::format("[{}]", fmt::join(names, ", "));
  plan.local["--shard"] = shard.Text();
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

void PlayWhatIsLeft(const std::vector<TrialSpec>& specs, const Workload& workload, RunFolder& run,
                    const std::string& label, Observer& observer) {
  std::vector<TrialSpec> left;
  for (auto control = specs.begin(); control != specs.end();) {
    const auto end = std::ranges::find(control + 1, specs.end(), true, &TrialSpec::control);
    const DetectorPools pools = workload.detectors(*control);
    const auto count = static_cast<int>(pools.size());
    const bool control_is_lost = HasDamagedMasks(*control, count, run.path());
    left.push_back(*control);
    for (auto hazard = control + 1; hazard != end; ++hazard) {
      const std::vector<TrialRecord> saved =
          control_is_lost ? std::vector<TrialRecord>() : SavedRecordsOf(*hazard, count, run.path());
      for (const TrialRecord& record : saved) {
        workload.keep(record, *pools.at(record.detector_index));
      }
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
    observer.Note(fmt::format("{}: {} of {} were played before.", label, specs.size() - left.size(),
                              specs.size()));
  }
  run.Play(left, workload, label);
}

}  // namespace stepbench
