#include "bench/run/merge.h"

#include <map>
#include <set>

#include "bench/catalogue.h"
#include "bench/run/run_folder.h"
#include "core/error.h"
#include "core/os/files.h"

namespace stepbench {

namespace fs = std::filesystem;

namespace {

[[noreturn]] void RefuseShard(const fs::path& shard, const std::string& why) {
  throw std::runtime_error(fmt::format("{} {}", shard.string(), why));
}

Plan PlanOfFinishedShard(const fs::path& shard) {
  if (IsUnfinished(shard)) {
    RefuseShard(shard, "did not finish. Give its command again, which resumes it.");
  }
  Plan plan = fs::exists(shard / kPlanFile) ? Plan::Load(shard / kPlanFile) : Plan();
  if (plan.shared["the command"] != "run") {
    throw InputError("{} is not a shard. Name folders written by `stepbench run --shard I/N`.",
                     shard.string());
  }
  return plan;
}

void RefuseMissingShards(const std::map<int, fs::path>& given, int count) {
  constexpr std::size_t kMostNamed = 10;
  std::vector<std::string> missing;
  for (int index = 0; index < count && missing.size() < kMostNamed; ++index) {
    if (!given.contains(index)) {
      missing.push_back(Shard{index, count}.Text());
    }
  }
  if (const std::size_t absent = count - given.size(); absent > 0) {
    throw std::runtime_error(fmt::format("missing: shard {}{}. Give all {} shards.",
                                         fmt::join(missing, ", "),
                                         absent > missing.size() ? " and more" : "", count));
  }
}

SuiteText SuiteTextOfRun(const fs::path& run) {
  SuiteText text;
  for (const ExperimentIdentity& experiment : LoadIdentities(run)) {
    const fs::path name = fs::path(experiment.name + ".toml").filename();
    text.emplace_back(experiment.name, ReadFile(run / "suite" / name));
  }
  return text;
}

// The scenes without the detectors, whose files may be on another machine. Throws unless they are
// the ones that the shard played.
Suite ScenesOfShard(const fs::path& shard) {
  const RunInfo info = LoadRunInfo(shard);
  if (info.simulator_version != kSimulatorVersion) {
    throw InputError("the shards are from another version of the simulator.");
  }
  std::vector<SettingsFile> experiments;
  for (const auto& [name, toml] : SuiteTextOfRun(shard)) {
    const Settings written = Settings::FromToml(toml, shard / "suite" / (name + ".toml"));
    Settings settings = written;
    for (const Setting& setting : written.all()) {
      const auto* text = setting.value.As<std::string>();
      if (setting.key.starts_with("detector.") && text != nullptr && text->starts_with('/')) {
        settings.Erase(setting.key);
      }
    }
    experiments.push_back({.name = name, .settings = settings});
  }
  Suite suite(experiments, info.suite, FullCatalogue());
  constexpr auto kSettings = &ExperimentIdentity::settings;
  if (!std::ranges::equal(suite.Identities(), LoadIdentities(shard), {}, kSettings, kSettings)) {
    throw InputError("the files of its scenes have changed.");
  }
  return suite;
}

Suite ScenesOfAnyShard(const std::vector<fs::path>& shards, Observer& observer) {
  std::string cause;
  for (const fs::path& shard : shards) {
    try {
      return ScenesOfShard(shard);
    } catch (const InputError& error) {
      cause = error.what();
    }
  }
  observer.Note(fmt::format("The report will have no pictures: {}", cause));
  return {{}, "", {}};
}

}  // namespace

void CheckShards(const std::vector<fs::path>& shards, const Plan& plan, const fs::path& origin) {
  const int count = LoadShard(shards.front()).count;
  std::map<int, fs::path> given;
  for (const fs::path& folder : shards) {
    if (auto text = PlanOfFinishedShard(folder).SharedDifference(plan); !text.empty()) {
      RefuseShard(folder, fmt::format("is of another run than {}: {}. Run all shards alike.",
                                      origin.string(), text));
    }
    const Shard shard = LoadShard(folder);
    if (shard.count != count) {
      RefuseShard(folder, fmt::format("is shard {}, but {} is one of {}. Run all shards alike.",
                                      shard.Text(), shards.front().string(), count));
    }
    if (!given.emplace(shard.index, folder).second) {
      throw InputError("{} and {} are both shard {}. Give each shard once.",
                       given[shard.index].string(), folder.string(), shard.Text());
    }
    if (LoadRunInfo(folder).records != CountRecords(folder)) {
      RefuseShard(folder, "does not have the records that it finished with. Run it again.");
    }
  }
  RefuseMissingShards(given, count);
}

void GatherShards(const std::vector<fs::path>& shards, const fs::path& run) {
  RunInfo info = LoadRunInfo(run);
  std::set<std::string> processors;
  for (const fs::path& shard : shards) {
    for (const fs::path& name : FindInLayout(Layout::kRun, shard)) {
      if ((name.parent_path() == "records" || name.parent_path() == "masks") &&
          !IsHalfWrittenFile(name)) {
        WriteFile(run / name, ReadFile(shard / name));
      }
    }
    RaiseHighestScores(run, LoadHighestScores(shard));
    const RunInfo part = LoadRunInfo(shard);
    processors.insert(part.processor);
    info.threads = part.threads;
  }
  info.processor = fmt::to_string(fmt::join(processors, "; "));
  SaveRunInfo(run, info);
}

RunResult Merge(const std::vector<fs::path>& shards, const Destination& output,
                Observer& observer) {
  const fs::path& first = shards.at(0);
  Plan plan = PlanOfFinishedShard(first);
  plan.local.clear();
  CheckShards(shards, plan, first);
  plan.shared["the command"] = "merge";
  const Suite scenes = ScenesOfAnyShard(shards, observer);
  RunOrigin origin{LoadRunInfo(first), SuiteTextOfRun(first), LoadIdentities(first), plan};
  origin.info.records.reset();
  origin.tables = TableSetsOf(origin.text);
  RunFolder run(OutputOf(output, {.results = shards}), origin, observer);
  GatherShards(shards, run.path());
  return run.Finish(scenes.Trials(), WorkloadOf(scenes).open);
}

}  // namespace stepbench
