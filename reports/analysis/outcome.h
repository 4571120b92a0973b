#pragma once

// What one frame or one trial adds to each figure. A failed frame has no positives.

#include <functional>
#include <optional>
#include <span>

#include "reports/analysis/statistics.h"
#include "reports/records/record.h"

namespace stepbench {

struct FrameShares {
  Share stretches;
  Share precision;
  Share recall;  // Of stretches for step edges and keep-out, of pixels for obstacles.
  Share false_positive_rate;
  Share strict_precision;
  Share strict_recall;
};

[[nodiscard]] FrameShares SharesOf(const FrameRecord& frame, Task task,
                                   int threshold = kDefaultThreshold);

// Whether at least half of the frame's stretches were found. Never, where it has none.
[[nodiscard]] bool IsHit(const FrameRecord& frame);

// Files may round times to the microsecond, and in binary 0.6 - 0.4 falls short of 0.2.
inline constexpr double kTimeSlackS = 2e-6;

// The first consecutive frames of which `holds` is true and that span `confirm_s`; or all the
// frames, where even they span less. Empty if there are none.
template <typename AnyFrame>
[[nodiscard]] std::span<const AnyFrame> FirstStreak(std::span<const AnyFrame> frames,
                                                    double confirm_s, const auto& holds,
                                                    bool all_will_do = true) {
  std::size_t first = 0;
  for (std::size_t last = 0; last < frames.size(); ++last) {
    if (last > 0 && frames[last].index != frames[last - 1].index + 1) {
      first = last;
    }
    if (!std::invoke(holds, frames[last])) {
      first = last + 1;
    } else if ((all_will_do && last - first + 1 == frames.size()) ||
               frames[last].time_s - frames[first].time_s >= confirm_s - kTimeSlackS) {
      return frames.subspan(first, last - first + 1);
    }
  }
  return {};
}

// An outcome is absent where the trial does not put the question: it has no hazard, or no scored
// frame shows any of it. But a robot that drove at the hazard and never got a look has missed it.
struct TrialOutcome {
  std::optional<bool> detected;
  std::optional<bool> false_alarm;
  std::optional<bool> false_stop;
  std::optional<bool> stopped;  // Short of the hazard.
};

[[nodiscard]] TrialOutcome OutcomeOf(const TrialRecord& record);

// 1 or 0 of 1; or nothing, without an answer.
[[nodiscard]] inline Share AnswerShare(std::optional<bool> answer) {
  return {answer == true ? 1 : 0, answer ? 1 : 0};
}

}  // namespace stepbench
