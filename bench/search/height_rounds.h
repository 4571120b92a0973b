#pragma once

// The search for minimum heights over a whole suite.

#include <array>
#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "bench/observer.h"
#include "bench/search/height_search.h"
#include "bench/search/rounds.h"
#include "bench/suite/suite.h"
#include "reports/analysis/height_fit.h"

namespace stepbench {

// The suite with the search's ladder as its last axis and the budget as its trials. The search
// plays a part of it, so any sequence can be made again by name. Experiments that have no height to
// set are left out, with a note.
[[nodiscard]] Suite LadderSuite(const std::string& name_or_path, const Settings& overrides,
                                Observer& observer);

class HeightRounds final : public Rounds {
 public:
  explicit HeightRounds(const Suite& ladder_suite);

  [[nodiscard]] std::vector<TrialSpec> Next() override;
  void Keep(const TrialRecord& record) override;

  // A line for each detector at each point, which says why its search ended.
  [[nodiscard]] std::vector<std::string> Endings() const;

 private:
  // One point of the other axes.
  struct Point {
    std::string name;
    const Setup* lowest = nullptr;
    HeightSearch search;
    int spent = 0;
    std::map<int, std::vector<HeightTrial>> trials;  // By detector.

    [[nodiscard]] std::vector<MinHeight> Fits() const;
  };

  std::vector<TrialSpec> candidates_;
  std::map<std::array<int, 2>, Point> points_;  // By experiment and first condition.
  std::mutex mutex_;
};

}  // namespace stepbench
