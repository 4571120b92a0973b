#pragma once

#include <optional>
#include <vector>

#include "bench/play/play.h"
#include "bench/scoring/answer_key.h"
#include "bench/scoring/brakes.h"
#include "bench/scoring/keep_out_key.h"
#include "bench/scoring/saved_masks.h"
#include "bench/scoring/stretches.h"
#include "sim/known_sequence.h"

namespace stepbench {

// One answer, scored as far as it can be without the other half of its pair.
struct PassFrame {
  FrameRecord record;
  PackedImage unexplained;  // In a control: what is to be tested against each height's stretches.
  WorldMarks wrong_marks;   // The same, for the task `keep-out`.
};

enum class Applicability : std::uint8_t {
  kApplies,
  kOtherTask,    // Its task means nothing on this hazard.
  kNeedsMotion,  // It compares colour images, and the rig takes only one.
};

// One detector's part in a sequence.
struct Entrant {
  std::shared_ptr<DetectorPool> pool;
  Task task = Task::kStepEdge;
  Applicability applicability = Applicability::kApplies;  // If it does not, it is never run.
  bool timed_alone = false;
  std::vector<PassFrame> frames;  // The scored ones, and the distant ones that it was shown.
  Masks masks;
  std::optional<Stop> stop;
};

// What is kept of one sequence. It holds no whole image, so a long one takes little memory.
struct SequencePass {
  SequenceTruth truth;
  std::vector<Entrant> entrants;
  std::vector<std::optional<Stretches>> stretches;  // Of a hazard, by frame.
  std::optional<KeepOutKey> keep_out;  // If it has a course, and any detector is scored so.
};

// The sink that scores. Play its `frames()`: they are the sequence's, and their truth stays here.
class Scorer final : public Sink, private FrameSource {
 public:
  enum class Mode : std::uint8_t { kHazard, kControl, kReplay };  // A replay has every frame's key.

  Scorer(KnownSequence& sequence, const DetectorPools& detectors, Mode mode);

  [[nodiscard]] FrameSource& frames() { return *this; }
  [[nodiscard]] bool Wants(int index, int detector) const override;
  [[nodiscard]] Channels Images() const override;
  [[nodiscard]] bool InRealTime() const override;
  [[nodiscard]] bool HasEnough(int index) const override;
  void Take(const Answer& answer) override;

  // Of the frame that is being answered.
  [[nodiscard]] const AnswerKey& KeyOf(const Answer& answer) const;

  SequencePass pass;

 private:
  [[nodiscard]] int FrameCount() const override { return sequence_.FrameCount(); }
  [[nodiscard]] const Calibration& calibration() const override { return sequence_.calibration(); }
  [[nodiscard]] const Zone& zone() const override { return sequence_.zone(); }
  [[nodiscard]] Frame ReadFrame(int index, Channels channels) override;

  [[nodiscard]] bool IsJudged(int index) const;
  [[nodiscard]] bool IsInMetres(int detector) const;
  [[nodiscard]] bool MayYetBrake(int detector) const;
  [[nodiscard]] Marks MarksOf(const Answer& answer) const;
  void ScoreMarks(const Marks& marks_in_base, PassFrame& frame) const;
  void ScorePixels(const Answer& answer, PassFrame& frame) const;

  KnownSequence& sequence_;
  Mode mode_;
  std::vector<std::map<Task, AnswerKey>> keys_;  // By frame, from its reading to its answers.
  int forgotten_ = 0;
  std::vector<std::optional<Brakes>> brakes_;  // By detector.
};

// Plays a sequence to a scorer alone.
[[nodiscard]] SequencePass ScoreSequence(KnownSequence& sequence, const DetectorPools& detectors,
                                         bool control);

// The stretches alone, of a hazard that is not played.
[[nodiscard]] SequencePass SurveySequence(KnownSequence& source, const DetectorPools& detectors);

}  // namespace stepbench
