#include "bench/dataset/dataset.h"
#include "bench/detect/searched_region.h"
#include "bench/hosts/prediction_files.h"
#include "bench/recording/labelled_recording.h"
#include "bench/recording/labels.h"
#include "bench/run/run_folder.h"
#include "bench/scoring/scorer.h"
#include "core/io/image_file.h"
#include "core/io/recording/image_list.h"
#include "reports/analysis/outcome.h"

namespace stepbench {
namespace {

namespace fs = std::filesystem;

OutputOptions OutputOfScore(const ScoreOptions& options) {
  OutputOptions output =
      OutputOf(options.output, {.results = {options.frames, options.predictions}});
  output.inputs.Add(options.labels.folder);
  return output;
}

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

RunResult ScoreDataset(const ScoreOptions& options, Observer& observer) {
  Options(options.overrides).RefuseUnknownKeys();
  std::vector<TrialSpec> specs;
  std::map<std::string, fs::path> folders;
  const std::vector<ExperimentIdentity> identities = LoadIdentities(options.frames);
  for (const fs::path& folder : ListSequences(options.frames)) {
    RefuseForeignSequence(folder, identities);
    const std::string name = specs.emplace_back(ReadTrialSpec(folder)).SequenceName();
    if (!folders.emplace(name, folder).second) {
      throw InputError("{} and {} are the same trial. Remove one.", folders[name].string(),
                       folder.string());
    }
  }
  SortTrials(specs);
  const PredictionsInfo maker = ReadPredictionsInfo(options.predictions, options.task);
  const auto predictions_of = [&](const TrialSpec& spec) {
    return options.predictions / folders.at(spec.SequenceName()).filename();
  };
  if (std::ranges::none_of(specs,
                           [&](const auto& spec) { return fs::exists(predictions_of(spec)); })) {
    throw InputError("{} holds none of the dataset's sequences. Expected {}/000000.png and so on.",
                     options.predictions.string(), predictions_of(specs.front()).string());
  }
  RefuseMasksOfZeroAndOne(options.predictions);
  for (const TrialSpec& spec : specs) {
    RefuseUnfitPair(folders.at(spec.SequenceName()), predictions_of(spec));
  }

  const RunInfo info{
      .suite = fs::canonical(options.frames).filename(),
      .simulator_version = SavedSequence(folders.begin()->second).Truth().simulator_version,
      .from_dataset = true};
  RunFolder run(OutputOfScore(options), {info, SuiteOfDataset(options.frames), identities},
                observer);
  const auto open = [&](const TrialSpec& spec) {
    auto sequence = std::make_unique<SavedSequence>(folders.at(spec.SequenceName()));
    if (options.task == TaskName(Task::kKeepOut)) {
      sequence->ScoreAllAsKeepOut();
    }
    return sequence;
  };
  const auto answers = [&](const TrialSpec& spec) -> DetectorPools {
    const fs::path folder = predictions_of(spec);
    return {MakeSavedPool({maker, folder, [=](int i) { return folder / FrameFileName(i); }})};
  };
  run.Play(specs, {open, answers}, "Sequences");
  return run.Finish(specs, open);
}

// The score images in the folder or its masks/, named after their frames.
SavedAnswers AnswersToRecording(const Recording& recording, const ScoreOptions& options) {
  const fs::path& folder = options.predictions;
  PredictionsInfo maker = ReadPredictionsInfo(folder, options.task);
  maker.info = {.task = maker.info.task, .stateless = true};
  RefuseMasksOfZeroAndOne(folder);
  RefusePredictionsOfOtherFrames(folder, recording.path(), recording.Fingerprint());
  const fs::path within = fs::is_directory(folder / "masks") ? folder / "masks" : folder;
  const std::vector<fs::path> masks = ImagesByFrame(recording, ImagesIn(within));
  if (maker.info.task != Task::kKeepOut && std::ranges::all_of(masks, &fs::path::empty)) {
    throw InputError("{} holds no mask of a frame of {}. Expected {}.png and so on.",
                     within.string(), recording.path().string(), recording.frames().front().name);
  }
  const auto mask_of = [=, &recording](int i) {
    return masks[i].empty() ? within / (recording.frames()[i].name + ".png") : masks[i];
  };
  return {maker, folder, mask_of, /*scalable=*/true};
}

// The frames of a recording are not independent, so it is one trial. It has no control.
TrialRecord Labelled(TrialRecord record, const std::vector<FrameRecord>& frames) {
  record.frames = frames;
  // Labels on scattered frames cannot show that a detection lasts, so there one frame must do.
  const auto any = [](const FrameRecord&) { return true; };
  if (FirstStreak<FrameRecord>(record.frames, record.confirm_s, any).empty()) {
    record.confirm_s = 0;
  }
  return record;
}

// A recording without hazards is all control. Passages that are long enough count as trials.
std::vector<TrialRecord> Passages(const TrialRecord& whole,
                                  const std::vector<FrameRecord>& frames) {
  constexpr double kLeastS = 2;
  constexpr std::size_t kFewestFrames = 8;
  const double duration_s = frames.back().time_s - frames.front().time_s;
  const auto by_time =
      static_cast<std::size_t>(duration_s / std::max(kLeastS, 2 * whole.confirm_s));
  std::vector records(std::max<std::size_t>(1, std::min(by_time, frames.size() / kFewestFrames)),
                      whole);
  for (std::size_t i = 0; i < frames.size(); ++i) {
    const std::size_t passage = i * records.size() / frames.size();
    records[passage].trial = static_cast<int>(passage);
    records[passage].control_frames.push_back(frames[i]);
  }
  return records;
}

RunResult ScoreRecording(const ScoreOptions& options, Observer& observer) {
  const Options declared(options.overrides);
  Zone zone{.region = ReadSearchedRegion(options.predictions)};
  double confirm_s = 0.2;
  zone.DeclareRegion(declared.Section("score"));
  declared.Section("score").Number("confirm_s", confirm_s, {0, 10},
                                   "How long a detection must last");
  declared.RefuseUnknownKeys();

  const Recording recording(options.frames, options.recording);
  const auto answers = MakeSavedPool(AnswersToRecording(recording, options));
  LabelledRecording labelled(recording, options.labels, answers->Info().task, zone);
  const bool free = options.labels.hazard_free;
  const Entrant entrant = ScoreSequence(labelled, {answers}, /*control=*/free).entrants.front();
  const TrialRecord whole{.experiment = recording.Name(),
                          .detector = entrant.pool->name(),
                          .task = entrant.task,
                          .confirm_s = confirm_s,
                          .timed_alone = entrant.timed_alone};
  std::vector<FrameRecord> frames(entrant.frames.size());
  std::ranges::transform(entrant.frames, frames.begin(), &PassFrame::record);

  RunFolder run(OutputOfScore(options), {{.suite = recording.Name(), .from_dataset = true}},
                observer);
  std::vector<TrialSpec> specs;
  for (const TrialRecord& record :
       free ? Passages(whole, frames) : std::vector{Labelled(whole, frames)}) {
    specs.push_back({.experiment = record.experiment, .trial = record.trial, .control = free});
    Masks masks;
    for (const FrameRecord& frame : free ? record.control_frames : record.frames) {
      masks[frame.index] = entrant.masks.at(frame.index);
    }
    SaveMasks(run.path(), specs.back(), 0, masks);
    run.Keep(record, *answers);
  }
  RunResult result = run.Finish(
      specs, [&](const TrialSpec&) { return std::make_unique<LabelledRecording>(labelled); });
  result.notes = labelled.notes();
  if (free) {
    result.notes.push_back(fmt::format(
        "{} of {} frames have a mark large enough to stop for. The trials are passages: {}.",
        std::ranges::count_if(frames, &FrameRecord::false_blob), frames.size(), specs.size()));
  }
  NoteRegion(zone, "scored", result.notes);
  return result;
}

}  // namespace

RunResult Score(const ScoreOptions& options, Observer& observer) {
  RefuseUnfinishedInput(options.frames);
  RefuseUnfinishedInput(options.predictions);
  const bool described =
      options.recording != RecordingOptions() || options.labels != LabelOptions();
  return IsDataset(options.frames, described) ? ScoreDataset(options, observer)
                                              : ScoreRecording(options, observer);
}

}  // namespace stepbench
