#include "bench/cli/merge.h"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <stdexcept>
#include <string>

#include <fmt/format.h>

#include "bench/cli/output.h"
#include "bench/cli/run_folder.h"
#include "bench/score_range.h"
#include "core/error.h"
#include "core/files.h"
#include "reports/partial_run.h"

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

void GatherFiles(const fs::path& shard, const fs::path& run) {
  for (const fs::path& name : FindInLayout(Layout::kRun, shard)) {
    if ((name.parent_path() == "records" || name.parent_path() == "masks") &&
        !IsHalfWrittenFile(name)) {
      WriteFile(run / name, ReadFile(shard / name));
    }
  }
  RaiseHighestScores(run, LoadHighestScores(shard));
}

void NameProcessors(const std::vector<fs::path>& shards, const fs::path& run) {
  RunInfo info = LoadRunInfo(run);
  std::set<std::string> processors;
  for (const fs::path& shard : shards) {
    const RunInfo part = LoadRunInfo(shard);
    processors.insert(part.processor);
    info.threads = part.threads;
    info.interleaved = part.interleaved;
  }
  info.processor = fmt::to_string(fmt::join(processors, "; "));
  SaveRunInfo(run, info);
}

SuiteText SuiteTextOfRun(const fs::path& run) {
  SuiteText text;
  for (const ExperimentIdentity& experiment : LoadIdentities(run)) {
    const fs::path name = fs::path(experiment.name + ".toml").filename();
    text.emplace_back(experiment.name, ReadFile(run / "suite" / name));
  }
  return text;
}

std::vector<TableSet> TablesOfRun(const fs::path& run) {
  std::set<std::string> names;
  for (const auto& [name, toml] : SuiteTextOfRun(run)) {
    const Settings settings = Settings::FromToml(toml, name);
    const Setting* tables = settings.Find("tables");
    if (const auto* list = tables != nullptr ? tables->value.As<Value::List>() : nullptr) {
      std::ranges::transform(*list, std::inserter(names, names.end()), &Value::Text);
    }
  }
  std::vector<TableSet> sets;
  std::ranges::copy_if(TableSets(), std::back_inserter(sets),
                       [&](const TableSet& set) { return names.contains(std::string(set.name)); });
  return sets;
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
  Suite suite(experiments, info.suite);
  constexpr auto kSettings = &ExperimentIdentity::settings;
  if (!std::ranges::equal(suite.Identities(), LoadIdentities(shard), {}, kSettings, kSettings)) {
    throw InputError("the files of its scenes have changed.");
  }
  return suite;
}

std::optional<Suite> ScenesOfAnyShard(const std::vector<fs::path>& shards, const Console& console) {
  std::string cause;
  for (const fs::path& shard : shards) {
    try {
      return ScenesOfShard(shard);
    } catch (const InputError& error) {
      cause = error.what();
    }
  }
  console.err << fmt::format("The report will have no pictures: {}\n", cause);
  return std::nullopt;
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

ExitStatus JoinShards(const std::vector<fs::path>& shards, const Suite* suite, const fs::path& run,
                      const Console& console) {
  for (const fs::path& shard : shards) {
    GatherFiles(shard, run);
  }
  NameProcessors(shards, run);
  const Suite no_scenes(std::vector<SettingsFile>(), "");
  const Suite& scenes = suite != nullptr ? *suite : no_scenes;
  PrepareTables(TablesOfRun(run), scenes, console);
  SaveTables(TablesOfRun(run), scenes, run);
  return FinishRun(scenes.Trials(), WorkloadOf(scenes), run, console);
}

ExitStatus MergeCommand(const Arguments& arguments, const Console& console) {
  const fs::path& first = arguments.shards.front();
  Plan plan = PlanOfFinishedShard(first);
  plan.local.clear();
  CheckShards(arguments.shards, plan, first);
  const std::optional<Suite> suite = ScenesOfAnyShard(arguments.shards, console);

  plan.shared["the command"] = "merge";
  const RunInfo info = LoadRunInfo(first);
  StartRun(arguments, info.suite, info.simulator_version, SuiteTextOfRun(first), plan);
  SaveIdentities(arguments.output, LoadIdentities(first));
  return JoinShards(arguments.shards, suite ? &*suite : nullptr, arguments.output, console);
}

}  // namespace stepbench
