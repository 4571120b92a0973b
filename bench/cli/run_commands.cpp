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
  StartSuiteRun(arguments, suite);
  for (const TableSet& set : suite.Tables()) {
    if (set.prepare != nullptr) {
      set.prepare(suite, console);
    }
  }

  const std::vector<TrialSpec> specs = suite.Trials();
  Workload workload = WorkloadOf(suite);
  workload.time_against = reference;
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
