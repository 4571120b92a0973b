#include "bench/search/height_rounds.h"

namespace stepbench {

RunResult SearchMinHeight(SettingsChoice suite, const Destination& output, Observer& observer) {
  // The search decides how many trials each height gets, so asking for a number sets the most.
  if (const Setting* trials = suite.overrides.Find("trials")) {
    suite.overrides.Set({"min_height.max_trials", trials->value, trials->origin});
  }
  const Suite ladder = LadderSuite(suite.name, suite.overrides, observer);
  HeightRounds rounds(ladder);
  RunResult result = PlayRounds("min-height", ladder, rounds, OutputOf(output, {suite}), observer);
  const std::vector<std::string> endings = rounds.Endings();
  result.notes.insert(result.notes.begin(), endings.begin(), endings.end());
  return result;
}

}  // namespace stepbench
