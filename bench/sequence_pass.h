#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "bench/answer_key.h"
#include "bench/predictor.h"
#include "bench/saved_masks.h"
#include "bench/stretches.h"
#include "sim/frame_source.h"

namespace stepbench {

// One answer, scored as far as it can be without the other half of its pair.
struct PassFrame {
  FrameRecord record;
  PackedImage unexplained;  // In a control: what is to be tested against each height's stretches.
};

enum class Applicability : std::uint8_t {
  kApplies,
  kOtherTask,    // Its task means nothing on this hazard.
  kNeedsMotion,  // It compares colour images, and the rig takes only one.
};

// One detector's part in a sequence.
struct Entrant {
  std::string name;
  Task task = Task::kStepEdge;
  Applicability applicability = Applicability::kApplies;  // If it does not, it is never run.
  bool timed_alone = false;
  std::vector<PassFrame> frames;  // The scored ones, and the distant ones that it was shown.
  Masks masks;
};

// What is kept of one sequence. It holds no whole image, so a long one takes little memory.
struct SequencePass {
  SequenceTruth truth;
  std::vector<Entrant> entrants;
  std::vector<std::optional<Stretches>> stretches;  // Of a hazard, by frame.
};

// A detector with state needs every frame. Any other needs only those whose answers are judged.
[[nodiscard]] bool IsShown(const DetectorInfo& info, const SequenceTruth& truth, int index);

// Feeds the frames to all predictors in order, reading only what somebody needs. They take turns to
// go first, so that none is always timed on a cold cache.
[[nodiscard]] SequencePass PlaySequence(FrameSource& source, const Predictors& predictors,
                                        bool control);

// The stretches alone, of a hazard that is not played.
[[nodiscard]] SequencePass SurveySequence(FrameSource& source);

}  // namespace stepbench
