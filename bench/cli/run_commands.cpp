// The commands that end in a report.

#include <fstream>
#include <map>

#include <fmt/chrono.h>

#include "bench/cli/commands.h"
#include "bench/cli/output.h"
#include "bench/dataset.h"
#include "bench/prediction_files.h"
#include "bench/runner.h"
#include "bench/suite.h"
#include "core/error.h"
#include "core/parallel.h"
#include "core/version.h"
#include "reports/report.h"
#include "reports/run_info.h"
#include "reports/text_table.h"

namespace stepbench {
namespace {

namespace fs = std::filesystem;

std::string ProcessorName() {
  std::ifstream cpuinfo("/proc/cpuinfo");
  for (std::string line; std::getline(cpuinfo, line);) {
    if (line.starts_with("model name")) {
      return line.substr(line.find(':') + 2);
    }
  }
  return "unknown processor";
}

void StartRun(const Arguments& arguments, const std::string& suite, int simulator_version) {
  constexpr std::array kResults = {"records",    "examples",     "suite",
                                   "suite.toml", "summary.json", "summary.csv",
                                   "frames.csv", "report.html",  "tables.json"};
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

void SaveSuiteTables(const Suite& suite, const fs::path& run) {
  std::vector<ExtraTable> tables;
  for (const TableSet& set : suite.Tables()) {
    std::ranges::move(set.make(suite, LoadRecords(run)), std::back_inserter(tables));
  }
  if (!tables.empty()) {
    SaveExtraTables(run, tables);
  }
}

}  // namespace

ExitStatus RunCommand(const Arguments& arguments, const Console& console) {
  const Suite suite(arguments.suite, arguments.Overrides());
  for (const Experiment& experiment : suite.experiments()) {
    if (experiment.setups.front().detectors.empty()) {
      throw InputError(
          R"({} names no detectors. Add detectors = ["NAME"] to it, or give --detector NAME.)",
          experiment.name);
    }
  }
  StartRun(arguments, suite.name(), kSimulatorVersion);
  SaveSuiteInRun(arguments.output, suite.Text());
  for (const TableSet& set : suite.Tables()) {
    if (set.prepare != nullptr) {
      set.prepare(suite, console);
    }
  }

  const auto borrow_detectors = [&](const TrialSpec& spec) {
    Predictors predictors;
    for (const auto& pool : suite.SetupOf(spec).detectors) {
      predictors.push_back(pool->Borrow());
    }
    return predictors;
  };
  RunInto(suite.Trials(), {std::bind_front(&Suite::Simulate, &suite), borrow_detectors},
          arguments.output, console);
  SaveSuiteTables(suite, arguments.output);
  return Report(arguments.output, console);
}

ExitStatus ScoreCommand(const Arguments& arguments, const Console& console) {
  std::vector<TrialSpec> specs;
  std::map<std::string, fs::path> folders;
  for (const fs::path& folder : ListSequences(arguments.dataset)) {
    const std::string name = specs.emplace_back(ReadTrialSpec(folder)).SequenceName();
    if (!folders.emplace(name, folder).second) {
      throw InputError("{} and {} are the same trial. Remove one.", folders[name].string(),
                       folder.string());
    }
  }
  SortTrials(specs);
  const PredictionsInfo info = ReadPredictionsInfo(
      arguments.predictions,
      arguments.task ? std::optional(ParseTask(*arguments.task)) : std::nullopt);
  const auto predictions_of = [&](const TrialSpec& spec) {
    return arguments.predictions / folders.at(spec.SequenceName()).filename();
  };
  if (std::ranges::none_of(
          specs, [&](const TrialSpec& spec) { return fs::exists(predictions_of(spec)); })) {
    throw InputError("{} holds none of the dataset's sequences. Expected {}/000000.png and so on.",
                     arguments.predictions.string(), predictions_of(specs.front()).string());
  }
  RefuseMasksOfZeroAndOne(arguments.predictions);
  for (const TrialSpec& spec : specs) {
    RefusePredictionsOfOtherFrames(predictions_of(spec), folders.at(spec.SequenceName()));
  }
  StartRun(arguments, fs::canonical(arguments.dataset).filename(),
           SavedSequence(folders.begin()->second).Truth().simulator_version);
  SaveSuiteInRun(arguments.output, SuiteOfDataset(arguments.dataset));

  const auto open = [&](const TrialSpec& spec) {
    return std::make_unique<SavedSequence>(folders.at(spec.SequenceName()));
  };
  const auto open_predictions = [&](const TrialSpec& spec) {
    Predictors predictors;
    predictors.push_back(OpenPredictions(predictions_of(spec), info));
    return predictors;
  };
  RunInto(specs, {open, open_predictions}, arguments.output, console);
  return Report(arguments.output, console);
}

ExitStatus ReportCommand(const Arguments& arguments, const Console& console) {
  return Report(arguments.run, console);
}

}  // namespace stepbench
