#include "bench/cli/real_data.h"
#include "bench/cli/run_folder.h"
#include "bench/recording/labelled_recording.h"
#include "bench/recording/searched_region.h"
#include "bench/sequence_pass.h"
#include "reports/outcome.h"

namespace stepbench {
namespace {

// The frames of a recording are not independent, so it is one trial. It has no control.
TrialRecord RecordOfRecording(const TrialSpec& spec, const Entrant& entrant, double confirm_s) {
  TrialRecord record{.experiment = spec.experiment,
                     .detector = entrant.name,
                     .task = entrant.task,
                     .confirm_s = confirm_s,
                     .timed_alone = entrant.timed_alone};
  for (const PassFrame& frame : entrant.frames) {
    record.frames.push_back(frame.record);
  }
  // Labels on scattered frames cannot show that a detection lasts, so there one frame must do.
  const auto any = [](const FrameRecord&) { return true; };
  if (FirstStreak<FrameRecord>(record.frames, confirm_s, any).empty()) {
    record.confirm_s = 0;
  }
  return record;
}

}  // namespace

ExitStatus ScoreRecording(const Arguments& arguments, const Console& console) {
  Options options(arguments.Overrides());
  Options score = options.Section("score");
  Zone zone{.region = ReadSearchedRegion(arguments.predictions)};
  double confirm_s = 0.2;
  score.Numbers("region", zone.region, {0, 1}, "Scored left, top, right and bottom");
  score.Number("confirm_s", confirm_s, {0, 10}, "How long a detection must last");
  options.RefuseUnknownKeys();

  const Recording recording(arguments.dataset, arguments.recording);
  const PredictionsInfo info = ReadPredictionsInfo(
      arguments.predictions,
      arguments.task ? std::optional(ParseTask(*arguments.task)) : std::nullopt);
  LabelledRecording labelled(recording, arguments.labels, info.info.task, zone);
  for (const std::string& note : labelled.notes()) {
    console.out << note << '\n';
  }
  if (const std::optional<std::string> note = RegionNote(zone, "scored")) {
    console.out << *note << '\n';
  }
  RefuseMasksOfZeroAndOne(arguments.predictions);
  RefusePredictionsOfOtherFrames(arguments.predictions, recording.path(), recording.Fingerprint());
  Predictors predictors;
  predictors.push_back(OpenRecordingPredictions(recording, arguments.predictions, info));
  const SequencePass pass = PlaySequence(labelled, predictors, /*control=*/false);

  const TrialSpec spec{.experiment = recording.Name()};
  StartRun(arguments, recording.Name(), /*simulator_version=*/0);
  SaveMasks(arguments.output, spec, 0, pass.entrants.front().masks);
  SaveRecord(arguments.output, RecordOfRecording(spec, pass.entrants.front(), confirm_s));
  const auto open = [&](const TrialSpec&) { return std::make_unique<LabelledRecording>(labelled); };
  return FinishRun({spec}, {open}, arguments.output, console);
}

}  // namespace stepbench
