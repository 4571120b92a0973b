#include <map>

#include "bench/cli/real_data.h"
#include "bench/cli/run_folder.h"
#include "bench/dataset.h"
#include "bench/prediction_files.h"
#include "core/error.h"

namespace stepbench {
namespace {

namespace fs = std::filesystem;

void RefuseUnfitPair(const fs::path& folder, const fs::path& predictions) {
  const SequenceReader sequence(folder);
  if (sequence.LeftOutCount() > 0) {
    throw InputError(
        "{} frames of {} are not in every list, so it no longer matches its control. Generate it "
        "again, or score it alone as a recording, with --labels.",
        sequence.LeftOutCount(), folder.string());
  }
  RefusePredictionsOfOtherFrames(predictions, folder, sequence.Fingerprint());
}

// Parts of a dataset can be copied together, and must then be of one suite.
void RefuseForeignSequence(const fs::path& folder, const std::vector<ExperimentIdentity>& dataset) {
  for (const ExperimentIdentity& own : LoadIdentities(folder / "truth")) {
    const auto named = std::ranges::find(dataset, own.name, &ExperimentIdentity::name);
    if (named != dataset.end() && named->settings != own.settings) {
      throw InputError("{} was generated with other settings than the rest. Generate it again.",
                       folder.string());
    }
  }
}

}  // namespace

ExitStatus ScoreCommand(const Arguments& arguments, const Console& console) {
  if (NamesRecording(arguments)) {
    return ScoreRecording(arguments, console);
  }
  RefuseRecordingOptions(arguments);
  Options(arguments.Overrides()).RefuseUnknownKeys();
  std::vector<TrialSpec> specs;
  std::map<std::string, fs::path> folders;
  const std::vector<ExperimentIdentity> identities = LoadIdentities(arguments.dataset);
  for (const fs::path& folder : ListSequences(arguments.dataset)) {
    RefuseForeignSequence(folder, identities);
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
    RefuseUnfitPair(folders.at(spec.SequenceName()), predictions_of(spec));
  }
  StartRun(arguments, fs::canonical(arguments.dataset).filename(),
           SavedSequence(folders.begin()->second).Truth().simulator_version,
           SuiteOfDataset(arguments.dataset));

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

}  // namespace stepbench
