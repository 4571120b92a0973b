#pragma once

#include <string>
#include <vector>

#include "bench/progress.h"
#include "bench/stepbench.h"
#include "bench/suite/suite.h"
#include "reports/analysis/summary.h"

namespace stepbench {

// What tuning raises: the mean of the pooled F1 score and the detection rate, less the rate of
// false stops and the mean absolute distance error in metres. A detector that fails on any frame
// gets -1.
[[nodiscard]] double Merit(const Summary& summary);

// A seeded search over one detector's tunable options. Each round runs its candidates side by side
// on the same frames, and draws the next ones around the best so far, ever closer.
class Tuner {
 public:
  // `overrides` names the detector. `keys` narrows the search to some of its options.
  Tuner(const std::string& suite, Settings overrides, const std::vector<std::string>& keys);

  // Returns `budget` candidates, of which the first has the suite's own values.
  [[nodiscard]] std::vector<Candidate> Search(int budget, Observer& observer) const;

 private:
  using Point = Eigen::ArrayXd;  // Each axis from 0 to 1.

  [[nodiscard]] Settings SettingsAt(const Point& point) const;
  void Evaluate(std::span<Candidate> candidates, Progress& progress) const;

  std::string suite_name_;
  Settings overrides_;
  Suite suite_;
  std::vector<Declaration> axes_;
};

}  // namespace stepbench
