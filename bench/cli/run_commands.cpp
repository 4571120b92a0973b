// The commands that end in a report.

#include <map>

#include "bench/cli/commands.h"
#include "bench/cli/run_folder.h"
#include "bench/dataset.h"
#include "bench/prediction_files.h"
#include "bench/runner.h"
#include "bench/suite.h"
#include "core/error.h"
#include "core/parallel.h"

namespace stepbench {
namespace {

namespace fs = std::filesystem;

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
  StartSuiteRun(arguments, suite);
  for (const TableSet& set : suite.Tables()) {
    if (set.prepare != nullptr) {
      set.prepare(suite, console);
    }
  }

  const std::vector<TrialSpec> specs = suite.Trials();
  const Workload workload = WorkloadOf(suite);
  RunInto(specs, workload, arguments.output, console);
  SaveSuiteTables(suite, arguments.output);
  return FinishRun(specs, workload, arguments.output, console);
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
  const Workload workload{open, open_predictions};
  RunInto(specs, workload, arguments.output, console);
  return FinishRun(specs, workload, arguments.output, console);
}

ExitStatus ReportCommand(const Arguments& arguments, const Console& console) {
  return Report(arguments.run, console);
}

}  // namespace stepbench
