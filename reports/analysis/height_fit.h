#pragma once

#include <optional>
#include <span>

#include "reports/analysis/min_height.h"
#include "reports/analysis/outcome.h"

namespace stepbench {

// Trials with the same number are the same scene, at whichever heights it was played.
struct HeightTrial {
  double height_m = 0;
  int trial = 0;
  TrialOutcome outcome;
  int passages = 0;  // As in `TrialRecord`.

  [[nodiscard]] int Scene() const { return passages > 0 ? trial % passages : trial; }
};

// Fills in all but the names and the condition. Gives none if no trial had a hazard to find.
[[nodiscard]] std::optional<MinHeight> FitMinHeight(std::span<const HeightTrial> trials);

}  // namespace stepbench
