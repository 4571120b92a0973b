#include "bench/runner.h"

#include <span>

#include "bench/overlay.h"
#include "bench/saved_masks.h"
#include "bench/sequence_pass.h"
#include "core/error.h"
#include "core/image_file.h"
#include "core/parallel.h"

namespace stepbench {
namespace {

FrameRecord RecordOf(const PassFrame& frame, const Answer& answer) {
  const Detection& detection = answer.prediction.detection;
  FrameRecord record{.index = frame.index,
                     .time_s = frame.facts.time_s,
                     .true_distance_m = frame.facts.distance_m.value_or(0),
                     .skipped = detection.skipped,
                     .distance_m = detection.distance_m,
                     .time_ms = answer.prediction.time_ms,
                     .failure = answer.prediction.failure};
  if (!detection.steps.empty()) {
    record.height_m = detection.steps.front().height_m;
  }
  answer.key->CountPixels(detection.score, record);
  return record;
}

// A control is scored once, and then only tested against each height's stretches.
struct ControlFrame {
  FrameRecord record;
  cv::Mat1b unexplained;
};

struct ScoredControl {
  Entrant entrant;
  std::vector<ControlFrame> frames;
  std::vector<Example> examples;
};

std::vector<Example> SaveExamples(const SequencePass& pass, const TrialSpec& spec, int detector,
                                  const std::filesystem::path& run) {
  constexpr int kExampleSidePx = 640;
  std::vector<Example> examples;
  for (const PassFrame& frame : pass.frames) {
    if (!frame.picture.empty()) {
      const Answer& answer = frame.answers[detector];
      const std::string file =
          fmt::format("examples/e{}-c{}-t{}{}-d{}.jpg", spec.experiment_index, spec.condition_index,
                      spec.trial, spec.control ? "-control" : "", detector);
      const cv::Mat3b drawn =
          DrawScored(frame.picture, answer.prediction.detection.score, *answer.key);
      WriteImage(run / file, Shrunk(drawn, kExampleSidePx));
      examples.push_back({file, frame.index, spec.control});
    }
  }
  return examples;
}

SequencePass Play(const TrialSpec& spec, const Workload& workload) {
  const std::unique_ptr<FrameSource> source = workload.open(spec);
  if (SequenceTruth truth = source->Truth(); !spec.control && !truth.has_hazard) {
    return {.truth = std::move(truth)};  // It is its own control, which has been played.
  }
  SequencePass pass = PlaySequence(*source, workload.predictors(spec), false);
  for (int d = 0; !workload.run.empty() && d < std::ssize(pass.entrants); ++d) {
    Masks masks;
    for (const PassFrame& frame : pass.frames) {
      if (pass.entrants[d].applicable) {
        masks[frame.index] =
            PackedImage::Of(frame.answers[d].prediction.detection.score >= kPositiveScore);
      }
    }
    SaveMasks(workload.run, spec, d, masks);
  }
  return pass;
}

std::vector<ScoredControl> ScoreControl(const TrialSpec& spec, const Workload& workload) {
  const SequencePass pass = Play(spec, workload);
  std::vector<ScoredControl> by_detector(pass.entrants.size());
  for (int d = 0; d < std::ssize(pass.entrants); ++d) {
    by_detector[d].entrant = pass.entrants[d];
    if (!pass.entrants[d].applicable) {
      continue;
    }
    for (const PassFrame& frame : pass.frames) {
      const Answer& answer = frame.answers[d];
      ControlFrame scored{RecordOf(frame, answer),
                          answer.key->Unexplained(answer.prediction.detection.score)};
      scored.record.false_blob = answer.key->HasBlob(scored.unexplained);
      by_detector[d].frames.push_back(std::move(scored));
    }
    by_detector[d].examples = SaveExamples(pass, spec, d, workload.run);
  }
  return by_detector;
}

void AddFrames(const SequencePass& pass, int detector, const ScoredControl& control,
               TrialRecord& record) {
  for (std::size_t i = 0; i < pass.frames.size(); ++i) {
    const Answer& answer = pass.frames[i].answers[detector];
    answer.key->CountStretches(answer.prediction.detection.score,
                               record.frames.emplace_back(RecordOf(pass.frames[i], answer)));
    answer.key->CountStretches(control.frames[i].unexplained,
                               record.control_frames.emplace_back(control.frames[i].record));
  }
}

void ScoreHazard(const TrialSpec& spec, const std::vector<ScoredControl>& controls,
                 const Workload& workload) {
  const SequencePass pass = Play(spec, workload);
  for (int d = 0; d < std::ssize(controls); ++d) {
    const Entrant& entrant = controls[d].entrant;
    TrialRecord record{.experiment = spec.experiment,
                       .detector = entrant.name,
                       .task = entrant.task,
                       .condition = spec.condition,
                       .trial = spec.trial,
                       .experiment_index = spec.experiment_index,
                       .detector_index = d,
                       .condition_index = spec.condition_index,
                       .control_index = spec.control_index,
                       .simulator_version = pass.truth.simulator_version,
                       .applicable = entrant.applicable,
                       .true_height_m = pass.truth.height_m,
                       .confirm_s = pass.truth.confirm_s,
                       .timed_alone = entrant.timed_alone};
    if (entrant.applicable && pass.truth.has_hazard) {
      if (controls[d].frames.size() != pass.frames.size()) {
        throw InputError("{} and its control have different scored frames. Generate them again.",
                         spec.SequenceName());
      }
      AddFrames(pass, d, controls[d], record);
      record.examples = SaveExamples(pass, spec, d, workload.run);
    } else {
      std::ranges::transform(controls[d].frames, std::back_inserter(record.control_frames),
                             &ControlFrame::record);
    }
    std::ranges::copy(controls[d].examples, std::back_inserter(record.examples));
    workload.keep(record);
  }
}

// Each group is a control, and then the hazards that share it.
std::vector<std::span<const TrialSpec>> GroupByControl(std::span<const TrialSpec> specs) {
  std::vector<std::span<const TrialSpec>> groups;
  while (!specs.empty()) {
    if (!specs.front().control) {
      throw InputError(
          "{} has no control beside it, so its false alarms cannot be counted. Keep "
          "each trial's -control folder in the dataset.",
          specs.front().SequenceName());
    }
    const auto end = std::ranges::find_if_not(
        specs, [&](const TrialSpec& spec) { return spec.SharesControlWith(specs.front()); });
    groups.emplace_back(specs.begin(), end);
    specs = {end, specs.end()};
  }
  return groups;
}

}  // namespace

void RunTrials(const std::vector<TrialSpec>& specs, const Workload& workload, Progress& progress) {
  const std::vector<std::span<const TrialSpec>> groups = GroupByControl(specs);
  ParallelFor(static_cast<int>(groups.size()), [&](int index) {
    const std::vector<ScoredControl> controls = ScoreControl(groups[index].front(), workload);
    progress.Advance();
    const std::span<const TrialSpec> hazards = groups[index].subspan(1);
    ParallelFor(static_cast<int>(hazards.size()), [&](int hazard) {
      ScoreHazard(hazards[hazard], controls, workload);
      progress.Advance();
    });
  });
}

}  // namespace stepbench
