#include "bench/cli/run_folder.h"

#include <fstream>
#include <stdexcept>

#include <fmt/chrono.h>

#include "bench/cli/output.h"
#include "bench/examples.h"
#include "bench/output/earlier_shards.h"
#include "bench/score_range.h"
#include "core/error.h"
#include "core/parallel.h"
#include "core/version.h"
#include "reports/clips.h"
#include "reports/gate/compare.h"
#include "reports/gate/snapshot.h"
#include "reports/gate/writers.h"
#include "reports/partial_run.h"
#include "reports/report.h"
#include "reports/run_info.h"
#include "reports/text_table.h"

namespace stepbench {

namespace fs = std::filesystem;

namespace {

std::string ProcessorName() {
  std::ifstream cpuinfo("/proc/cpuinfo");
  for (std::string line; std::getline(cpuinfo, line);) {
    if (line.starts_with("model name")) {
      return line.substr(line.find(':') + 2);
    }
  }
  return "unknown processor";
}

// The gate can then tell a whole run from one that was stopped, or has lost a record since.
void MarkFinished(const fs::path& run) {
  RunInfo info = LoadRunInfo(run);
  info.records = CountRecords(run);
  SaveRunInfo(run, info);
}

void RefusePartOfRun(const fs::path& run) {
  if (const Shard shard = LoadShard(run); shard.count > 1) {
    throw std::runtime_error(
        fmt::format("{} is only shard {}. Join all shards with `stepbench merge`.", run.string(),
                    shard.Text()));
  }
  if (fs::exists(run / kRunInfoFile) && !LoadRunInfo(run).records) {
    throw std::runtime_error(
        fmt::format("{} did not finish. Give its command again.", run.string()));
  }
}

ExitStatus ReportTimes(const fs::path& run, const Console& console) {
  if (!fs::exists(run / kRunInfoFile) || !LoadRunInfo(run).interleaved) {
    return kFine;
  }
  const Verdict verdict = JudgeTimes(ReadRun(run).snapshot);
  console.out << '\n' << VerdictText(verdict);
  return StatusOf(verdict);
}

ExitStatus ReportRecords(const fs::path& run, const std::vector<TrialRecord>& records,
                         const Console& console) {
  const Summary summary = WriteReports(run, records);
  // A suite's own tables are its result. The rows behind them are in the report.
  const std::vector<ExtraTable> tables = LoadExtraTables(run);
  if (tables.empty() || summary.FailedFrames() > 0) {
    console.out << SummaryTable(summary);
  }
  for (const ExtraTable& table : tables) {
    console.out << '\n' << ExtraTableText(table);
  }
  const ExitStatus times = ReportTimes(run, console);
  console.out << "\nReport: " << fs::absolute(run / "report.html").string() << '\n';
  return summary.FailedFrames() > 0 ? kIncomplete : times;
}

}  // namespace

ExitStatus StatusOf(const Verdict& verdict) {
  if (!verdict.problems.empty()) {
    return kIncomplete;
  }
  return verdict.Count(Finding::kFailed) > 0 ? kRegression : kFine;
}

int CountRecords(const fs::path& run) {
  std::error_code absent;
  return static_cast<int>(std::ranges::count_if(
      fs::directory_iterator(run / "records", absent),
      [](const fs::directory_entry& entry) { return entry.path().extension() == ".json"; }));
}

bool StartRun(const Arguments& arguments, const std::string& suite, int simulator_version,
              const SuiteText& text, const Plan& plan) {
  const fs::path& run = arguments.output;
  const auto writes = [text](const fs::path& name) {
    return name.parent_path() != "suite" ||
           std::ranges::count(text, name.stem().string(), &SuiteText::value_type::first) > 0;
  };
  OutputFolder& folder = ClaimOutputFolder(arguments, {Layout::kRun, writes});
  RemoveEarlierShards(OutputOf(arguments));
  const bool resumes = folder.Start(plan);
  folder.Remove([](const fs::path& name) { return name.parent_path() == kClipFolder; });
  SaveRunInfo(arguments.output,
              {.suite = suite,
               .program_version = std::string(ProgramVersion()),
               .simulator_version = simulator_version,
               .processor = ProcessorName(),
               .threads = ThreadCount(),
               .created = fmt::format("{:%FT%TZ}", fmt::gmtime(std::time(nullptr))),
               .from_dataset = !arguments.dataset.empty(),
               .interleaved = !arguments.time_against.empty()});
  SaveSuiteInRun(run, text);
  if (!plan.empty()) {
    folder.plan().Save(run / kPlanFile);
  }
  if (!arguments.dataset.empty()) {
    SaveIdentities(run, LoadIdentities(arguments.dataset));
  }
  return resumes;
}

ExitStatus Report(const fs::path& run, const Console& console) {
  RefusePartOfRun(run);
  const std::vector<TrialRecord> records = LoadRecords(run);
  const auto is_report = [](const fs::path& name) {
    return name == "summary.json" || name.extension() == ".csv" || name.extension() == ".html";
  };
  OutputFolder folder({.path = run}, {Layout::kRun, is_report});
  folder.Reopen();
  const ExitStatus status = ReportRecords(run, records, console);
  folder.Close();
  return status;
}

void RunInto(const std::vector<TrialSpec>& specs, Workload workload, const fs::path& run,
             const Console& console) {
  workload.keep = std::bind_front(SaveRecord, run);
  workload.run = run;
  Progress progress(console, "Sequences", specs.size());
  RunTrials(specs, workload, progress);
}

void StartSuiteRun(const Arguments& arguments, const Suite& suite, const Plan& plan,
                   const Console& console) {
  for (const Experiment& experiment : suite.experiments()) {
    if (experiment.setups.front().detectors.empty()) {
      throw InputError(
          R"({} names no detectors. Add detectors = ["NAME"] to it, or give --detector NAME.)",
          experiment.name);
    }
    if (arguments.slurm == 0) {  // A detector may need what only a cluster's nodes have.
      std::ranges::for_each(experiment.setups.front().detectors, &DetectorPool::Check);
    }
  }
  if (StartRun(arguments, suite.name(), kSimulatorVersion, suite.Text(), plan)) {
    console.err << fmt::format("Resuming {}: its finished trials are kept.\n",
                               arguments.output.string());
  }
  SaveShard(arguments.output, Shard::Parse(arguments.shard));
  SaveIdentities(arguments.output, suite.Identities());
}

Workload WorkloadOf(const Suite& suite) {
  const auto borrow_detectors = [&suite](const TrialSpec& spec) {
    Predictors predictors;
    for (const auto& pool : suite.SetupOf(spec).detectors) {
      predictors.push_back(pool->Borrow());
    }
    return predictors;
  };
  return {std::bind_front(&Suite::Simulate, &suite), borrow_detectors};
}

void PrepareTables(const std::vector<TableSet>& sets, const Suite& suite, const Console& console) {
  for (const TableSet& set : sets) {
    if (set.prepare != nullptr) {
      set.prepare(suite, console);
    }
  }
}

void SaveTables(const std::vector<TableSet>& sets, const Suite& suite, const fs::path& run) {
  std::vector<ExtraTable> tables;
  for (const TableSet& set : sets) {
    std::ranges::move(set.make(suite, LoadRecords(run)), std::back_inserter(tables));
  }
  if (!tables.empty()) {
    SaveExtraTables(run, tables);
  }
}

ExitStatus FinishShard(const fs::path& run, bool failed_frames, const Console& console) {
  MarkFinished(run);
  console.out << fmt::format(
      "Wrote shard {}, of {} records, to {}. Join all shards with `stepbench merge`.\n{}",
      LoadShard(run).Text(), CountRecords(run), run.string(),
      failed_frames ? "A detector failed on some frames. The merged report will say why.\n" : "");
  return failed_frames ? kIncomplete : kFine;
}

ExitStatus FinishRun(const std::vector<TrialSpec>& specs, const Workload& workload,
                     const fs::path& run, const Console& console) {
  for (const auto& [detector, score] : LoadHighestScores(run)) {
    RefuseZeroAndOne(score, "of " + detector);
  }
  const std::vector<TrialRecord> records = LoadRecords(run);
  DrawExamples(specs, workload.open, records, run);
  MarkFinished(run);
  return ReportRecords(run, records, console);
}

}  // namespace stepbench
