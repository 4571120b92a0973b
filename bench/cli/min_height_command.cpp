#include <algorithm>
#include <vector>

#include <fmt/format.h>

#include "bench/cli/commands.h"
#include "bench/cli/resume.h"
#include "bench/cli/run_folder.h"
#include "bench/height_rounds.h"

namespace stepbench {
namespace {

// The search decides how many trials each height gets, so asking for a number sets the most.
Settings SearchOverrides(const Arguments& arguments) {
  Settings overrides = arguments.Overrides();
  if (const Setting* trials = overrides.Find("trials")) {
    overrides.Set({"min_height.max_trials", trials->value, trials->origin});
  }
  return overrides;
}

}  // namespace

ExitStatus MinHeightCommand(const Arguments& arguments, const Console& console) {
  const Suite suite = LadderSuite(arguments.suite, SearchOverrides(arguments), console.err);
  StartSuiteRun(arguments, suite, PlanOf("min-height", suite, arguments), console);

  HeightRounds rounds(suite);
  Workload workload = WorkloadOf(suite);
  workload.keep = [&](const TrialRecord& record) { rounds.Keep(record); };
  std::vector<TrialSpec> played;
  int round = 0;
  for (std::vector<TrialSpec> specs = rounds.Next(); !specs.empty(); specs = rounds.Next()) {
    PlayWhatIsLeft(specs, suite, workload, arguments.output, fmt::format("Round {}", ++round),
                   console);
    played.insert(played.end(), specs.begin(), specs.end());
  }

  console.out << rounds.Endings()
              << fmt::format("Played {} sequences, of which {} were controls.\n\n", played.size(),
                             std::ranges::count(played, true, &TrialSpec::control));
  SortTrials(played);
  return FinishRun(played, workload, arguments.output, console);
}

}  // namespace stepbench
