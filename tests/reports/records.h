#pragma once

#include "reports/records/record.h"

namespace stepbench {

// A frame at 5 Hz with 10 stretches, 100 true pixels and 1000 others.
inline FrameRecord FrameWith(int index, int found, int true_positives = 0,
                             int false_positives = 0) {
  FrameRecord frame{.index = index,
                    .time_s = index / 5.0,
                    .pixels = {.truths = 100, .others = 1000},
                    .stretches = 10};
  frame.stretches_found[kDefaultThreshold] = found;
  frame.pixels.true_positives[kDefaultThreshold] = true_positives;
  frame.pixels.false_positives[kDefaultThreshold] = false_positives;
  return frame;
}

// Condition k is a height of 2(k + 1) cm, and all conditions share a control.
inline TrialRecord TrialWith(std::vector<FrameRecord> frames,
                             std::vector<FrameRecord> control_frames = {}, int trial = 0,
                             int condition = 0) {
  return {.experiment = "up",
          .detector = "mine",
          .condition = {{std::string(kHeightKey), Value{0.02 * (condition + 1)}}},
          .trial = trial,
          .condition_index = condition,
          .confirm_s = 0.2,
          .frames = std::move(frames),
          .control_frames = std::move(control_frames)};
}

}  // namespace stepbench
