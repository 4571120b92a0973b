#include "bench/scoring/scorer.h"

#include <algorithm>
#include <ranges>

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
                     .failure = prediction.failure,
                     .dropped = prediction.dropped};
  if (!detection.steps.empty()) {
    record.height_m = detection.steps.front().height_m;
  }
  return record;
}

Task ScoredTask(const DetectorInfo& info, const SequenceTruth& truth) {
  return truth.course && truth.course->all_keep_out ? Task::kKeepOut : info.task;
}

SequencePass EmptyPass(const KnownSequence& source, const DetectorPools& detectors) {
  SequencePass pass{.truth = source.Truth()};
  pass.stretches.resize(pass.truth.frames.size());
  const auto in_metres = [&](const auto& pool) {
    return ScoredTask(pool->Info(), pass.truth) == Task::kKeepOut;
  };
  if (std::ranges::any_of(detectors, in_metres)) {
    if (pass.truth.course) {
      pass.keep_out.emplace(source);
    } else if (pass.truth.simulator_version > 0) {
      throw InputError("that dataset has no truth for the task keep-out. Generate it again.");
    }
  }
  return pass;
}

Applicability ApplicabilityOf(const DetectorInfo& info, const SequenceTruth& truth) {
  if (ScoredTask(info, truth) != Task::kKeepOut &&
      std::ranges::count(truth.tasks, info.task) == 0) {
    return Applicability::kOtherTask;
  }
  const bool monocular = !info.stateless && info.inputs.colour && !info.inputs.depth;
  return monocular && !truth.moves && truth.frames.size() == 1 ? Applicability::kNeedsMotion
                                                               : Applicability::kApplies;
}

}  // namespace

Scorer::Scorer(KnownSequence& sequence, const DetectorPools& detectors, Mode mode)
    : pass(EmptyPass(sequence, detectors)),
      sequence_(sequence),
      mode_(mode),
      keys_(pass.truth.frames.size()) {
  for (const auto& pool : detectors) {
    const DetectorInfo info = pool->Info();
    pass.entrants.push_back({pool, ScoredTask(info, pass.truth), ApplicabilityOf(info, pass.truth),
                             pool->TimedAlone()});
    Entrant& entrant = pass.entrants.back();
    const SequenceTruth& truth = pass.truth;
    const bool must_stop =
        truth.course && !truth.passable && entrant.applicability == Applicability::kApplies;
    if (brakes_.emplace_back(must_stop
                                 ? Brakes::For(*truth.course, zone().range_m[1], truth.confirm_s)
                                 : std::nullopt)) {
      entrant.stop = brakes_.back()->Outcome();
    }
  }
}

// A distant frame counts only on the way to a scored one.
bool Scorer::IsJudged(int index) const {
  const std::span rest = std::span(pass.truth.frames).subspan(index);
  return rest.front().scored || (rest.front().distant && pass.truth.has_hazard &&
                                 std::ranges::any_of(rest, &FrameFacts::scored));
}

bool Scorer::IsInMetres(int detector) const {
  return pass.keep_out && pass.entrants[detector].task == Task::kKeepOut;
}

bool Scorer::MayYetBrake(int detector) const {
  return brakes_[detector] && !brakes_[detector]->applied();
}

bool Scorer::Wants(int index, int detector) const {
  const Entrant& entrant = pass.entrants[detector];
  const FrameFacts& facts = pass.truth.frames[index];
  const bool range_bound = entrant.pool->Info().range_bound;
  if (facts.closing) {
    return brakes_[detector] && !range_bound;
  }
  return entrant.applicability == Applicability::kApplies && IsJudged(index) &&
         (facts.scored || (!range_bound && !IsInMetres(detector)));
}

// Saved masks come without the depth that turns them into marks.
Channels Scorer::Images() const {
  const auto needs_depth = [](const Entrant& entrant) {
    const DetectorInfo info = entrant.pool->Info();
    return info.inputs.depth && info.task != Task::kKeepOut && !entrant.pool->Inputs().depth;
  };
  return {.depth = pass.truth.course && std::ranges::any_of(pass.entrants, needs_depth)};
}

bool Scorer::InRealTime() const {
  return pass.truth.course && pass.truth.course->robot.add_detector_time;
}

bool Scorer::HasEnough(int index) const {
  return pass.truth.frames[index].closing &&
         std::ranges::none_of(std::views::iota(0, static_cast<int>(brakes_.size())),
                              [&](int d) { return MayYetBrake(d) && Wants(index, d); });
}

Frame Scorer::ReadFrame(int index, Channels channels) {
  const bool every_key = mode_ == Mode::kReplay;
  const auto [frame, truth] = sequence_.Read(index, channels, every_key || IsJudged(index));
  if (truth && mode_ != Mode::kControl) {
    pass.stretches[index].emplace(*truth);
  }
  if (truth && (mode_ != Mode::kHazard || pass.truth.frames[index].scored)) {
    for (int d = 0; d < std::ssize(pass.entrants); ++d) {
      if (every_key || (Wants(index, d) && !IsInMetres(d))) {
        keys_[index].try_emplace(pass.entrants[d].task, *truth, pass.entrants[d].task);
      }
    }
  }
  return frame;
}

const AnswerKey& Scorer::KeyOf(const Answer& answer) const {
  return keys_[answer.index].at(pass.entrants[answer.detector].task);
}

Marks Scorer::MarksOf(const Answer& answer) const {
  const DetectorInfo info = pass.entrants[answer.detector].pool->Info();
  const Detection& detection = answer.prediction.detection;
  const std::optional<DepthImage>& depth = answer.frame.depth;
  return info.task == Task::kKeepOut
             ? detection.points_in_base
             : MarksOfMask(detection.score, info.inputs.depth && depth ? &*depth : nullptr,
                           calibration());
}

void Scorer::ScoreMarks(const Marks& marks_in_base, PassFrame& frame) const {
  const KeepOutKey& key = pass.keep_out.value();
  const WorldMarks marks = key.InCorridor(frame.record.index, marks_in_base);
  WorldMarks wrong = key.Count(marks, frame.record);
  if (mode_ == Mode::kControl) {
    frame.record.false_blob = !wrong.empty();
    frame.wrong_marks = std::move(wrong);
  } else {
    key.CountHazard(marks, frame.record);
  }
}

void Scorer::ScorePixels(const Answer& answer, PassFrame& frame) const {
  const bool scored = pass.truth.frames[answer.index].scored;
  const cv::Mat1b& score = answer.prediction.detection.score;
  if (scored) {
    KeyOf(answer).CountPixels(score, frame.record);
  }
  if (mode_ != Mode::kControl) {
    pass.stretches[answer.index].value().Count(score, frame.record);
    return;
  }
  const cv::Mat1b unexplained = KeyOf(answer).Unexplained(score);
  frame.record.false_blob = scored && KeyOf(answer).HasBlob(unexplained);
  if (pass.truth.has_hazard) {
    frame.unexplained = PackedImage::Of(unexplained & (256 - kThresholdStep));
  }
}

void Scorer::Take(const Answer& answer) {
  while (forgotten_ < answer.index) {
    keys_[forgotten_++].clear();
  }
  Entrant& entrant = pass.entrants[answer.detector];
  const FrameFacts& facts = pass.truth.frames[answer.index];
  const Prediction& prediction = answer.prediction;
  const bool may_brake =
      MayYetBrake(answer.detector) && (facts.scored || facts.closing) && !prediction.dropped;
  const bool in_metres = IsInMetres(answer.detector);
  const Marks marks = may_brake || in_metres ? MarksOf(answer) : Marks();
  if (may_brake) {
    Brakes& brakes = *brakes_[answer.detector];
    brakes.Take(answer.index, marks, InRealTime() ? prediction.time_ms.value_or(0) / 1000 : 0);
    entrant.stop = brakes.Outcome();
  }
  if (facts.closing) {
    return;
  }
  PassFrame& frame = entrant.frames.emplace_back(RecordOf(answer.index, facts, prediction));
  if (facts.scored) {
    entrant.masks[answer.index] = PackedImage::Of(prediction.detection.score >= kPositiveScore);
  }
  if (!prediction.dropped) {
    in_metres ? ScoreMarks(marks, frame) : ScorePixels(answer, frame);
  }
}

SequencePass ScoreSequence(KnownSequence& sequence, const DetectorPools& detectors, bool control) {
  Scorer scorer(sequence, detectors, control ? Scorer::Mode::kControl : Scorer::Mode::kHazard);
  Play(scorer.frames(), detectors, {&scorer});
  return std::move(scorer.pass);
}

SequencePass SurveySequence(KnownSequence& source, const DetectorPools& detectors) {
  SequencePass pass = EmptyPass(source, detectors);
  for (int index = 0; index < source.FrameCount(); ++index) {
    if (pass.truth.frames[index].scored && pass.truth.has_hazard) {
      pass.stretches[index].emplace(*source.Read(index, {}, /*with_truth=*/true).truth);
    }
  }
  return pass;
}

}  // namespace stepbench
