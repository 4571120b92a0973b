#pragma once

// What one frame or one trial adds to each figure. A failed frame has no positives.

#include <optional>

#include "reports/record.h"
#include "reports/statistics.h"

namespace stepbench {

struct FrameShares {
  Share stretches;
  Share precision;
  Share recall;  // Of stretches for step edges, of pixels for obstacles.
  Share false_positive_rate;
  Share strict_precision;
  Share strict_recall;
};

[[nodiscard]] FrameShares SharesOf(const FrameRecord& frame, Task task,
                                   int threshold = kDefaultThreshold);

// Whether at least half of the frame's stretches were found. Never, where it has none.
[[nodiscard]] bool IsHit(const FrameRecord& frame);

// An outcome is absent where the trial does not put the question, as when it has no hazard.
struct TrialOutcome {
  std::optional<bool> detected;
  std::optional<bool> false_alarm;
  std::optional<bool> false_stop;
};

[[nodiscard]] TrialOutcome OutcomeOf(const TrialRecord& record);

}  // namespace stepbench
