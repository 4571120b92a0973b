#pragma once

#include <vector>

#include "reports/records/clips.h"
#include "reports/records/record.h"

namespace stepbench {

inline constexpr int kMostClipFrames = 6;

struct ClipChoice {
  const TrialRecord* record = nullptr;
  bool control = false;
  Clip clip;  // Without its sequence's name and its files.
};

// For each experiment and detector: the two worst misses, the two worst false alarms and a typical
// success. Everybody's worst come first, so that the list can be cut anywhere.
[[nodiscard]] std::vector<ClipChoice> ChooseClips(const std::vector<TrialRecord>& records);

}  // namespace stepbench
