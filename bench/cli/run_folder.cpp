#include "bench/cli/run_folder.h"

#include <fstream>

#include <fmt/chrono.h>

#include "bench/cli/output.h"
#include "bench/examples.h"
#include "core/error.h"
#include "core/parallel.h"
#include "core/version.h"
#include "reports/gate/compare.h"
#include "reports/gate/snapshot.h"
#include "reports/gate/writers.h"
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
  std::error_code absent;
  info.records = static_cast<int>(std::ranges::count_if(
      fs::directory_iterator(run / "records", absent),
      [](const fs::directory_entry& entry) { return entry.path().extension() == ".json"; }));
  SaveRunInfo(run, info);
}

ExitStatus ReportTimes(const fs::path& run, const Console& console) {
  if (!fs::exists(run / kRunInfoFile) || !LoadRunInfo(run).interleaved) {
    return kFine;
  }
  const Verdict verdict = JudgeTimes(ReadRun(run).snapshot);
  console.out << '\n' << VerdictText(verdict);
  return StatusOf(verdict);
}

}  // namespace

ExitStatus StatusOf(const Verdict& verdict) {
  if (!verdict.problems.empty()) {
    return kIncomplete;
  }
  return verdict.Count(Finding::kFailed) > 0 ? kRegression : kFine;
}

void StartRun(const Arguments& arguments, const std::string& suite, int simulator_version) {
  constexpr std::array kResults = {"records",     "examples",     "masks",       "suite",
                                   "suite.toml",  "summary.json", "summary.csv", "frames.csv",
                                   "report.html", "tables.json",  kIdentityFile};
  const fs::path& run = arguments.output;
  for (const char* name : kResults) {
    if (fs::exists(run / name) && !fs::exists(run / kRunInfoFile)) {
      throw InputError("{} is not a run's, and a run would replace it. Choose another -o.",
                       (run / name).string());
    }
  }
  PrepareOutputFolder(arguments, [&](const fs::path& entry) {
    return std::ranges::count(kResults, entry.filename()) > 0;
  });
  SaveRunInfo(arguments.output,
              {.suite = suite,
               .program_version = std::string(ProgramVersion()),
               .simulator_version = simulator_version,
               .processor = ProcessorName(),
               .threads = ThreadCount(),
               .created = fmt::format("{:%FT%TZ}", fmt::gmtime(std::time(nullptr))),
               .from_dataset = !arguments.dataset.empty(),
               .interleaved = !arguments.time_against.empty()});
  if (!arguments.dataset.empty()) {
    SaveIdentities(run, LoadIdentities(arguments.dataset));
  }
}

ExitStatus Report(const fs::path& run, const Console& console) {
  const Summary summary = WriteReports(run);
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

void RunInto(const std::vector<TrialSpec>& specs, Workload workload, const fs::path& run,
             const Console& console) {
  workload.keep = std::bind_front(SaveRecord, run);
  workload.run = run;
  Progress progress(console, "Sequences", specs.size());
  RunTrials(specs, workload, progress);
}

void StartSuiteRun(const Arguments& arguments, const Suite& suite) {
  for (const Experiment& experiment : suite.experiments()) {
    if (experiment.setups.front().detectors.empty()) {
      throw InputError(
          R"({} names no detectors. Add detectors = ["NAME"] to it, or give --detector NAME.)",
          experiment.name);
    }
    std::ranges::for_each(experiment.setups.front().detectors, &DetectorPool::Check);
  }
  StartRun(arguments, suite.name(), kSimulatorVersion);
  SaveSuiteInRun(arguments.output, suite.Text());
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

ExitStatus FinishRun(const std::vector<TrialSpec>& specs, const Workload& workload,
                     const fs::path& run, const Console& console) {
  MarkFinished(run);
  DrawExamples(specs, workload.open, run);
  return Report(run, console);
}

}  // namespace stepbench
