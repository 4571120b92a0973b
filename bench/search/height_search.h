#pragma once

// Where to put the next trials in search of a minimum height. Nothing here runs one.

#include <vector>

#include "bench/suite/suite.h"
#include "reports/analysis/min_height.h"

namespace stepbench {

// New scenes, each played at all of some heights, which then share its control.
struct HeightRound {
  std::vector<int> rungs;  // Indices into the ladder. None if there is nothing left to learn.
  int trials = 0;
};

class HeightSearch {
 public:
  explicit HeightSearch(const HeightSearchOptions& options);

  // The candidates: the ends of the range, and round heights at most half the width apart.
  [[nodiscard]] const std::vector<double>& ladder_m() const { return ladder_m_; }

  [[nodiscard]] HeightRound FirstRound() const;

  // Serves all detectors that see the same scenes, `spent` of which have been played.
  [[nodiscard]] HeightRound NextRound(const std::vector<MinHeight>& fits, int spent) const;

  // Whether the answer is sure and, if it is a height, as narrow as asked.
  [[nodiscard]] bool IsSettled(const MinHeight& fit) const;

 private:
  [[nodiscard]] int NearestRung(double height_m) const;
  [[nodiscard]] std::vector<int> RungsBetween(double low_m, double high_m) const;
  [[nodiscard]] std::vector<int> RungsToScout(const MinHeight& fit) const;
  [[nodiscard]] std::vector<int> RungsToConfirm(const MinHeight& fit) const;
  [[nodiscard]] std::vector<int> RungsAroundCrossing(const MinHeight& fit, double h90_m) const;

  HeightSearchOptions options_;
  std::vector<double> ladder_m_;
};

}  // namespace stepbench
