#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "reports/gate/figures.h"

namespace stepbench {

enum class Finding : std::uint8_t {
  kFailed,
  kUnsure,  // Worse by more than the margin, but no more than chance allows.
  kBetter,  // By more than the margin. This is not tested.
  kShown,   // Passed or not judged, and always worth a line: a time or a requirement.
  kPassed,
};

// One figure of one detector in one place, in words.
struct Check {
  std::string subject;  // "experiment: detector"
  std::string figure;
  std::string where;
  std::string base;
  std::string next;
  std::string change;
  std::string rule;
  Finding finding = Finding::kPassed;
};

// A trial that helped to fail a check.
struct WorseTrial {
  int base_entry = 0;  // Places in the snapshots.
  int next_entry = 0;
  Figure figure = Figure::kDetection;
  bool control_row = false;
  int row_index = 0;
  int trial = 0;
};

struct Verdict {
  std::vector<std::string> problems;  // With any, the runs are incomplete or not comparable.
  std::vector<std::string> notes;
  std::vector<Check> checks;
  std::vector<WorseTrial> worse_trials;

  [[nodiscard]] int Count(Finding finding) const {
    return static_cast<int>(std::ranges::count(checks, finding, &Check::finding));
  }
};

}  // namespace stepbench
