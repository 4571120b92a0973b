// The commands that end in a report.

#include <atomic>

#include "bench/cli/commands.h"
#include "bench/cli/merge.h"
#include "bench/cli/resume.h"
#include "bench/cli/run_folder.h"
#include "bench/cli/slurm.h"
#include "bench/runner.h"
#include "bench/slurm_client.h"
#include "bench/suite.h"
#include "core/error.h"

namespace stepbench {
namespace {

// NAME, or NAME=KIND, which then joins the detectors that the command line lists.
std::string TimingReference(Arguments& arguments) {
  const auto name_of = [](const std::string& entry) { return entry.substr(0, entry.find('=')); };
  std::string name = name_of(arguments.time_against);
  if (!name.empty() && !arguments.detectors.empty() &&
      std::ranges::count(arguments.detectors, name, name_of) == 0) {
    arguments.detectors.push_back(arguments.time_against);
  }
  return name;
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

ExitStatus RunCommand(const Arguments& arguments, const Console& console) {
  Arguments with_reference = arguments;
  const std::string reference = TimingReference(with_reference);
  const Suite suite(arguments.suite, with_reference.Overrides());
  if (!reference.empty()) {
    PrepareFairTiming(suite, reference);
  }
  if (arguments.slurm > 0) {
    SlurmClient(arguments.sbatch).RequireArrayOf(arguments.slurm);
  }
  const Shard shard = Shard::Parse(arguments.shard);
  const Plan plan = PlanOf("run", suite, arguments);
  StartSuiteRun(arguments, suite, plan, console);
  PrepareTables(suite.Tables(), suite, console);
  if (arguments.slurm > 0) {
    return JoinShards(RunOnSlurm(arguments, plan, console), &suite, arguments.output, console);
  }

  const std::vector<TrialSpec> specs = TrialsOfShard(suite.Trials(), shard);
  Workload workload = WorkloadOf(suite);
  workload.time_against = reference;
  std::atomic<bool> failed = false;
  workload.keep = [&](const TrialRecord& record) {
    if (HasFailedFrames(record)) {
      failed = true;
    }
  };
  PlayWhatIsLeft(specs, suite, workload, arguments.output, "Sequences", console);
  if (shard.count > 1) {
    return FinishShard(arguments.output, failed, console);
  }
  SaveTables(suite.Tables(), suite, arguments.output);
  return FinishRun(specs, workload, arguments.output, console);
}

ExitStatus ReportCommand(const Arguments& arguments, const Console& console) {
  return Report(arguments.run, console);
}

}  // namespace stepbench
