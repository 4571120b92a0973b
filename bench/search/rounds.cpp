#include "bench/search/rounds.h"

#include <set>

#include "bench/run/resume.h"
#include "bench/scoring/saved_masks.h"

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

RunResult PlayRounds(const std::string& command, const Suite& ladder, Rounds& rounds,
                     const OutputOptions& output, Observer& observer) {
  RunFolder run(output, RunOrigin::Of(ladder, PlanOf(command, ladder)), observer);
  Workload workload = WorkloadOf(ladder);
  workload.keep = [&](const TrialRecord& record, const DetectorPool&) { rounds.Keep(record); };

  std::vector<TrialSpec> played;
  int round = 0;
  for (std::vector<TrialSpec> specs = rounds.Next(); !specs.empty(); specs = rounds.Next()) {
    PlayWhatIsLeft(specs, workload, run, fmt::format("Round {}", ++round), observer);
    std::ranges::remove_copy_if(specs, std::back_inserter(played), &TrialSpec::unplayed);
  }
  RemoveTrialsNotPlayed(played, ladder, run.files());
  SortTrials(played);
  RunResult result = run.Finish(played, workload.open);
  result.notes = {fmt::format("Played {} sequences, of which {} were controls.", played.size(),
                              std::ranges::count(played, true, &TrialSpec::control))};
  return result;
}

}  // namespace stepbench
