#include "bench/scoring/scorer.h"

#include <algorithm>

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

SequencePass EmptyPass(const KnownSequence& source) {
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

Scorer::Scorer(KnownSequence& sequence, const DetectorPools& detectors, Mode mode)
    : pass(EmptyPass(sequence)), sequence_(sequence), mode_(mode), keys_(pass.truth.frames.size()) {
  for (const auto& pool : detectors) {
    const DetectorInfo info = pool->Info();
    pass.entrants.push_back(
        {pool, info.task, ApplicabilityOf(info, pass.truth), pool->TimedAlone()});
  }
}

// A distant frame counts only on the way to a scored one.
bool Scorer::IsJudged(int index) const {
  const std::span rest = std::span(pass.truth.frames).subspan(index);
  return rest.front().scored || (rest.front().distant && pass.truth.has_hazard &&
                                 std::ranges::any_of(rest, &FrameFacts::scored));
}

bool Scorer::Wants(int index, int detector) const {
  const Entrant& entrant = pass.entrants[detector];
  return entrant.applicability == Applicability::kApplies && IsJudged(index) &&
         (pass.truth.frames[index].scored || !entrant.pool->Info().range_bound);
}

Frame Scorer::ReadFrame(int index, Channels channels) {
  const bool every_key = mode_ == Mode::kReplay;
  const auto [frame, truth] = sequence_.Read(index, channels, every_key || IsJudged(index));
  if (truth && mode_ != Mode::kControl) {
    pass.stretches[index].emplace(*truth);
  }
  if (truth && (mode_ != Mode::kHazard || pass.truth.frames[index].scored)) {
    for (int d = 0; d < std::ssize(pass.entrants); ++d) {
      if (every_key || Wants(index, d)) {
        keys_[index].try_emplace(pass.entrants[d].task, *truth, pass.entrants[d].task);
      }
    }
  }
  return frame;
}

const AnswerKey& Scorer::KeyOf(const Answer& answer) const {
  return keys_[answer.index].at(pass.entrants[answer.detector].task);
}

void Scorer::Take(const Answer& answer) {
  while (forgotten_ < answer.index) {
    keys_[forgotten_++].clear();
  }
  Entrant& entrant = pass.entrants[answer.detector];
  const FrameFacts& facts = pass.truth.frames[answer.index];
  const cv::Mat1b& score = answer.prediction.detection.score;
  PassFrame& frame = entrant.frames.emplace_back(RecordOf(answer.index, facts, answer.prediction));
  if (facts.scored) {
    KeyOf(answer).CountPixels(score, frame.record);
    entrant.masks[answer.index] = PackedImage::Of(score >= kPositiveScore);
  }
  if (mode_ != Mode::kControl) {
    pass.stretches[answer.index].value().Count(score, frame.record);
    return;
  }
  const cv::Mat1b unexplained = KeyOf(answer).Unexplained(score);
  frame.record.false_blob = facts.scored && KeyOf(answer).HasBlob(unexplained);
  if (pass.truth.has_hazard) {
    frame.unexplained = PackedImage::Of(unexplained & (256 - kThresholdStep));
  }
}

SequencePass ScoreSequence(KnownSequence& sequence, const DetectorPools& detectors, bool control) {
  Scorer scorer(sequence, detectors, control ? Scorer::Mode::kControl : Scorer::Mode::kHazard);
  Play(scorer.frames(), detectors, {&scorer});
  return std::move(scorer.pass);
}

SequencePass SurveySequence(KnownSequence& source) {
  SequencePass pass = EmptyPass(source);
  for (int index = 0; index < source.FrameCount(); ++index) {
    if (pass.truth.frames[index].scored && pass.truth.has_hazard) {
      pass.stretches[index].emplace(*source.Read(index, {}, /*with_truth=*/true).truth);
    }
  }
  return pass;
}

}  // namespace stepbench
