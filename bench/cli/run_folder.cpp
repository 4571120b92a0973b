#include "bench/cli/run_folder.h"

#include <fstream>

#include <fmt/chrono.h>

#include "bench/cli/output.h"
#include "bench/examples.h"
#include "core/error.h"
#include "core/parallel.h"
#include "core/version.h"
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

}  // namespace

void StartRun(const Arguments& arguments, const std::string& suite, int simulator_version) {
  constexpr std::array kResults = {"records",     "examples",     "masks",       "suite",
                                   "suite.toml",  "summary.json", "summary.csv", "frames.csv",
                                   "report.html", "tables.json"};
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
               .created = fmt::format("{:%FT%TZ}", fmt::gmtime(std::time(nullptr)))});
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
  console.out << "\nReport: " << fs::absolute(run / "report.html").string() << '\n';
  return summary.FailedFrames() > 0 ? kIncomplete : kFine;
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
  DrawExamples(specs, workload.open, run);
  return Report(run, console);
}

}  // namespace stepbench
