#include <set>

#include "bench/run/resume.h"
#include "bench/scoring/saved_masks.h"
#include "bench/search/height_rounds.h"

namespace stepbench {
namespace {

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

RunResult SearchMinHeight(SettingsChoice suite, const Destination& output, Observer& observer) {
  // The search decides how many trials each height gets, so asking for a number sets the most.
  if (const Setting* trials = suite.overrides.Find("trials")) {
    suite.overrides.Set({"min_height.max_trials", trials->value, trials->origin});
  }
  const Suite ladder = LadderSuite(suite.name, suite.overrides, observer);
  RunFolder run(OutputOf(output, {suite}), RunOrigin::Of(ladder, PlanOf("min-height", ladder)),
                observer);
  HeightRounds rounds(ladder);
  Workload workload = WorkloadOf(ladder);
  workload.keep = [&](const TrialRecord& record, const DetectorPool&) { rounds.Keep(record); };

  std::vector<TrialSpec> played;
  int round = 0;
  for (std::vector<TrialSpec> specs = rounds.Next(); !specs.empty(); specs = rounds.Next()) {
    PlayWhatIsLeft(specs, workload, run, fmt::format("Round {}", ++round), observer);
    played.insert(played.end(), specs.begin(), specs.end());
  }
  RemoveTrialsNotPlayed(played, ladder, run.files());
  SortTrials(played);
  RunResult result = run.Finish(played, workload.open);
  result.notes = rounds.Endings();
  result.notes.push_back(fmt::format("Played {} sequences, of which {} were controls.",
                                     played.size(),
                                     std::ranges::count(played, true, &TrialSpec::control)));
  return result;
}

}  // namespace stepbench
