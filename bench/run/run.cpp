#include "bench/catalogue.h"
#include "bench/run/merge.h"
#include "bench/run/resume.h"
#include "bench/run/slurm.h"
#include "bench/run/slurm_client.h"
#include "core/error.h"

namespace stepbench {
namespace {

std::string ListedName(const Value& entry) {
  return entry.Text().substr(0, entry.Text().find('='));
}

// The reference joins the detectors, if the overrides list some.
Settings WithReference(Settings overrides, const std::string& reference) {
  const Setting* listed = overrides.Find("detectors");
  const auto* entries = listed != nullptr ? listed->value.As<Value::List>() : nullptr;
  if (!reference.empty() && entries != nullptr &&
      std::ranges::count(*entries, ListedName({reference}), ListedName) == 0) {
    Value::List more = *entries;
    more.push_back({reference});
    overrides.Set({"detectors", {more}, listed->origin, listed->folder});
  }
  return overrides;
}

void PrepareFairTiming(const Suite& suite, const std::string& reference) {
  for (const Experiment& experiment : suite.experiments()) {
    const Setup& setup = experiment.setups.front();
    if (!setup.Runs(reference) || setup.detectors.size() < 2) {
      throw InputError(
          "--time-against needs {} and another detector in {}. Give the other as --detector NAME.",
          reference, experiment.name);
    }
    for (const Setup& each : experiment.setups) {
      std::ranges::for_each(each.detectors, &DetectorPool::RenewOften);
    }
  }
}

}  // namespace

RunResult Run(const RunOptions& options, Observer& observer) {
  const SettingsChoice choice{options.suite.name,
                              WithReference(options.suite.overrides, options.time_against)};
  const Suite suite = LoadSuite(choice.name, choice.overrides);
  const Shard shard = Shard::Parse(options.shard);
  Plan plan = PlanOf("run", suite, shard);
  Workload workload = WorkloadOf(suite);
  if (!options.time_against.empty()) {
    plan.shared["--time-against"] = workload.time_against = ListedName({options.time_against});
    PrepareFairTiming(suite, workload.time_against);
  }
  const bool on_slurm = options.slurm_jobs > 0;
  if (on_slurm) {
    SlurmClient(options.sbatch).RequireArrayOf(options.slurm_jobs);
    plan.local["--slurm"] = std::to_string(options.slurm_jobs);
  }
  // A detector may need what only a cluster's nodes have.
  RunOrigin origin = RunOrigin::Of(suite, plan, /*check=*/!on_slurm);
  origin.info.interleaved = !options.time_against.empty();
  origin.shard = shard;
  origin.tables = TableSetsOf(origin.text);
  RunFolder run(OutputOf(options.output, {choice}), origin, observer);

  const std::vector<TrialSpec> specs = TrialsOfShard(suite.Trials(), shard);
  if (on_slurm) {
    const std::vector<std::filesystem::path> shards = RunOnSlurm(options, observer);
    CheckShards(shards, plan, run.path());
    GatherShards(shards, run.path());
  } else {
    PlayWhatIsLeft(specs, workload, run, "Sequences", observer);
  }
  return run.Finish(specs, workload.open);
}

}  // namespace stepbench
