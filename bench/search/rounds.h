#pragma once

#include "bench/run/run_folder.h"

namespace stepbench {

// A search that plays parts of a suite, and decides on each from the records so far.
class Rounds {
 public:
  virtual ~Rounds() = default;

  // Trials that have not been played, with their controls, for `RunTrials`. None at the end.
  [[nodiscard]] virtual std::vector<TrialSpec> Next() = 0;

  // Any thread may call this.
  virtual void Keep(const TrialRecord& record) = 0;
};

// Plays or resumes the search into a run's folder. The last note counts the sequences.
[[nodiscard]] RunResult PlayRounds(const std::string& command, const Suite& ladder, Rounds& rounds,
                                   const OutputOptions& output, Observer& observer);

}  // namespace stepbench
