#pragma once

#include <memory>
#include <string>
#include <vector>

#include "bench/answer_key.h"
#include "bench/predictor.h"
#include "sim/frame_source.h"

namespace stepbench {

struct Entrant {
  std::string name;
  Task task = Task::kStepEdge;
  bool applicable = true;  // Its task means something on this hazard. If not, it is never run.
  bool timed_alone = false;
};

struct Answer {
  Prediction prediction;
  std::shared_ptr<const AnswerKey> key;  // Shared by detectors with the same task.
};

struct PassFrame {
  int index = 0;
  FrameFacts facts;
  std::vector<Answer> answers;  // One for each entrant.
  cv::Mat3b picture;            // The colour image, if this is the example frame.
};

// What detectors said on the scored frames of one sequence.
struct SequencePass {
  SequenceTruth truth;
  std::vector<Entrant> entrants;
  std::vector<PassFrame> frames;
};

// Feeds the frames to all predictors in order, reading only what somebody needs. The middle scored
// frame is the example, if a picture is wanted.
[[nodiscard]] SequencePass PlaySequence(FrameSource& source, const Predictors& predictors,
                                        bool with_picture);

}  // namespace stepbench
