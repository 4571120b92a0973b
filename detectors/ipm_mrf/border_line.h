#pragma once

#include <optional>
#include <vector>

#include "detectors/ipm_mrf/appearance.h"

namespace stepbench {

// Eq. 7 for every line l of a region: the symmetric Kullback-Leibler divergence between the rows
// above l, and the rows from l down (Eq. 3).
class BorderDivergence {
 public:
  BorderDivergence(const AppearanceModel& model, const Appearance& region);

  [[nodiscard]] double At(int line) const;

  // Eq. 8, among the lines from `first` to `last`.
  [[nodiscard]] int Best(int first, int last) const;

 private:
  const AppearanceModel* model_;
  std::vector<LevelTable> counts_above_;
};

// Section 4.2: the first row under the border, from a scan of a reduced image and then of the rows
// around its answer. Nothing if no line from `first_line` down leaves both margins.
[[nodiscard]] std::optional<int> FindBorderLine(const AppearanceModel& model, const Appearance& roi,
                                                int first_line, const BorderOptions& options);

}  // namespace stepbench
