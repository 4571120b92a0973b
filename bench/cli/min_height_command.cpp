#include <algorithm>
#include <set>
#include <vector>

#include <fmt/format.h>

#include "bench/cli/commands.h"
#include "bench/cli/output.h"
#include "bench/cli/resume.h"
#include "bench/cli/run_folder.h"
#include "bench/height_rounds.h"
#include "bench/saved_masks.h"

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

// Once its failed trials are mended, a search may take another way than it did before.
void RemoveTrialsNotPlayed(const std::vector<TrialSpec>& played, const Suite& suite,
                           OutputFolder& folder) {
  std::set<std::filesystem::path> kept;  // A record has the name of its hazard's masks.
  for (const TrialSpec& spec : played) {
    for (int d = 0; d < std::ssize(suite.SetupOf(spec).detectors); ++d) {
      kept.insert(MasksPath({}, spec, d).filename());
    }
  }
  folder.Remove([&](const std::filesystem::path& name) {
    return (name.parent_path() == "records" || name.parent_path() == "masks") &&
           !kept.contains(name.filename());
  });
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
  RemoveTrialsNotPlayed(played, suite, **arguments.output_folder);

  console.out << rounds.Endings()
              << fmt::format("Played {} sequences, of which {} were controls.\n\n", played.size(),
                             std::ranges::count(played, true, &TrialSpec::control));
  SortTrials(played);
  return FinishRun(played, workload, arguments.output, console);
}

}  // namespace stepbench
