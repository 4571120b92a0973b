#include "bench/sequence_pass.h"

#include <algorithm>
#include <map>

namespace stepbench {
namespace {

FrameRecord RecordOf(int index, const FrameFacts& facts, const Prediction& prediction) {
  const Detection& detection = prediction.detection;
  FrameRecord record{.index = index,
                     .time_s = facts.time_s,
                     .travelled_m = facts.travelled_m,
                     .true_distance_m = facts.distance_m.value_or(0),
                     .skipped = detection.skipped,
                     .distance_m = detection.distance_m,
                     .time_ms = prediction.time_ms,
                     .own_time_ms = prediction.own_time_ms,
                     .failure = prediction.failure};
  if (!detection.steps.empty()) {
    record.height_m = detection.steps.front().height_m;
  }
  return record;
}

// Scores the answers to one frame.
class FrameJudge {
 public:
  FrameJudge(SequencePass& pass, int index, const FrameTruth& truth, bool control)
      : pass_(pass), index_(index), truth_(truth), control_(control) {
    if (!control) {
      pass.stretches[index].emplace(truth);
    }
  }

  void Judge(const Prediction& prediction, Entrant& entrant) {
    const FrameFacts& facts = pass_.truth.frames[index_];
    const cv::Mat1b& score = prediction.detection.score;
    PassFrame& frame = entrant.frames.emplace_back(RecordOf(index_, facts, prediction));
    if (facts.scored) {
      KeyOf(entrant.task).CountPixels(score, frame.record);
      entrant.masks[index_] = PackedImage::Of(score >= kPositiveScore);
    }
    if (!control_) {
      pass_.stretches[index_]->Count(score, frame.record);
      return;
    }
    const cv::Mat1b unexplained = KeyOf(entrant.task).Unexplained(score);
    frame.record.false_blob = facts.scored && KeyOf(entrant.task).HasBlob(unexplained);
    if (pass_.truth.has_hazard) {
      frame.unexplained = PackedImage::Of(unexplained & (256 - kThresholdStep));
    }
  }

 private:
  const AnswerKey& KeyOf(Task task) { return keys_.try_emplace(task, truth_, task).first->second; }

  SequencePass& pass_;
  int index_;
  const FrameTruth& truth_;
  bool control_;
  std::map<Task, AnswerKey> keys_;
};

SequencePass EmptyPass(const FrameSource& source) {
  SequencePass pass{.truth = source.Truth()};
  pass.stretches.resize(pass.truth.frames.size());
  return pass;
}

Applicability ApplicabilityOf(const DetectorInfo& info, const SequenceTruth& truth) {
  if (std::ranges::count(truth.tasks, info.task) == 0) {
    return Applicability::kOtherTask;
  }
  const bool monocular = !info.stateless && info.inputs.colour && !info.inputs.depth;
  return monocular && !truth.moves && truth.frames.size() == 1 ? Applicability::kNeedsMotion
                                                               : Applicability::kApplies;
}

}  // namespace

bool IsShown(const DetectorInfo& info, const SequenceTruth& truth, int index) {
  const FrameFacts& facts = truth.frames[index];
  return facts.scored || !info.stateless ||
         (facts.distant && truth.has_hazard && !info.range_bound);
}

SequencePass PlaySequence(FrameSource& source, const Predictors& predictors, bool control) {
  SequencePass pass = EmptyPass(source);
  for (const auto& predictor : predictors) {
    const DetectorInfo& info = predictor->info;
    pass.entrants.push_back(
        {predictor->name, info.task, ApplicabilityOf(info, pass.truth), predictor->timed_alone});
    predictor->Start(source.calibration(), source.zone());
  }

  auto scored_left = std::ranges::count_if(pass.truth.frames, &FrameFacts::scored);
  for (int index = 0; scored_left > 0; ++index) {
    const FrameFacts& facts = pass.truth.frames[index];
    scored_left -= facts.scored ? 1 : 0;
    std::vector<std::size_t> watchers;
    Channels channels;
    for (std::size_t turn = 0; turn < predictors.size(); ++turn) {
      const std::size_t d = (index + turn) % predictors.size();
      if (pass.entrants[d].applicability == Applicability::kApplies &&
          IsShown(predictors[d]->info, pass.truth, index)) {
        watchers.push_back(d);
        channels = channels | predictors[d]->info.inputs;
      }
    }
    if (watchers.empty()) {
      continue;
    }
    const bool judged = facts.scored || (facts.distant && pass.truth.has_hazard);
    const Capture capture = source.Read(index, channels, /*with_truth=*/judged);
    std::optional<FrameJudge> judge;
    if (judged) {
      judge.emplace(pass, index, *capture.truth, control);
    }
    for (const std::size_t d : watchers) {
      const Prediction prediction = predictors[d]->Predict(capture.frame, index);
      if (judge) {
        judge->Judge(prediction, pass.entrants[d]);
      }
    }
  }
  return pass;
}

SequencePass SurveySequence(FrameSource& source) {
  SequencePass pass = EmptyPass(source);
  for (int index = 0; index < source.FrameCount(); ++index) {
    if (pass.truth.frames[index].scored && pass.truth.has_hazard) {
      pass.stretches[index].emplace(*source.Read(index, {}, /*with_truth=*/true).truth);
    }
  }
  return pass;
}

}  // namespace stepbench
