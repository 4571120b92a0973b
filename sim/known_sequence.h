#pragma once

#include <optional>
#include <vector>

#include "core/config/value.h"
#include "core/frame_source.h"
#include "core/task.h"
#include "sim/course.h"
#include "sim/truth.h"

namespace stepbench {

// What is true of a frame and is known without drawing it.
struct FrameFacts {
  double time_s = 0;
  bool scored = false;               // The hazard, or its place in a control, is in the zone.
  std::optional<double> distance_m;  // To it, if it is ahead.
  bool distant = false;              // It is in the zone's region, but still beyond the range.
  double travelled_m = 0;
  bool closing = false;  // It is nearer than the range, and a robot could still stop for it.
};

struct SequenceTruth {
  std::vector<FrameFacts> frames;
  std::optional<double> height_m;  // Of the hazard. Negative for a drop, and none in a control.
  bool has_hazard = true;          // False on a change of floor, where only false positives count.
  std::vector<Task> tasks;         // Those that mean something on this hazard.
  double confirm_s = 0;
  bool passable = false;
  std::optional<LongDrive> long_drive;
  int simulator_version = 0;
  bool moves = false;  // The camera travels or turns, whether or not that gives a second frame.
  bool skipped_over = false;  // The hazard crossed the zone between two frames, so none is scored.
  int passages = 0;  // Of a recording, into which its trials fall in turn. See `TrialRecord`.
  Condition drawn;   // See `Scene::drawn`.
  std::optional<Course> course;  // Labels give none.

  // The middle one of the scored frames, or the last frame if none is scored.
  [[nodiscard]] int ExampleFrame() const {
    auto earlier = std::ranges::count_if(frames, &FrameFacts::scored) / 2;
    const auto middle =
        std::find_if(frames.begin(), frames.end() - 1,
                     [&](const FrameFacts& frame) { return frame.scored && earlier-- == 0; });
    return static_cast<int>(middle - frames.begin());
  }
};

// Truth travels beside the frame, never in it.
struct Capture {
  Frame frame;
  std::optional<FrameTruth> truth;
};

// A sequence whose truth is known, from the simulator or from labels.
class KnownSequence : public FrameSource {
 public:
  [[nodiscard]] virtual SequenceTruth Truth() const = 0;
  [[nodiscard]] virtual Capture Read(int index, Channels channels, bool with_truth) = 0;

  // Only a sequence with a course has one.
  [[nodiscard]] virtual KeepOutMap Map() const { return {}; }

  [[nodiscard]] Frame ReadFrame(int index, Channels channels) final {
    return Read(index, channels, /*with_truth=*/false).frame;
  }
};

}  // namespace stepbench
