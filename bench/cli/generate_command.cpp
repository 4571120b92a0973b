#include <set>

#include "bench/cli/commands.h"
#include "bench/cli/output.h"
#include "bench/cli/resume.h"
#include "bench/dataset.h"
#include "bench/suite.h"
#include "core/parallel.h"

namespace stepbench {
namespace {

// Starts the folder, and returns the sequences that it lacks in whole or in part.
std::vector<TrialSpec> StartDataset(const Arguments& arguments, const Suite& suite,
                                    std::vector<TrialSpec> specs, const Console& console) {
  std::set<std::filesystem::path> names;
  std::ranges::transform(specs, std::inserter(names, names.end()), &TrialSpec::SequenceName);
  OutputFolder& folder = ClaimOutputFolder(arguments, ResultsInFolders(Layout::kDataset, names));
  if (folder.Start(PlanOf("generate", suite, arguments))) {
    console.err << fmt::format("Resuming {}.\n", arguments.output.string());
  }
  std::set<std::filesystem::path> damaged;
  for (const std::filesystem::path& name : folder.lost()) {
    damaged.insert(*name.begin());
  }
  folder.Remove([&](const std::filesystem::path& name) { return damaged.contains(*name.begin()); });
  std::erase_if(specs, [&](const TrialSpec& spec) {  // This file is a sequence's last.
    return std::filesystem::exists(arguments.output / spec.SequenceName() / "sequence.json");
  });
  return specs;
}

}  // namespace

ExitStatus GenerateCommand(const Arguments& arguments, const Console& console) {
  const Suite suite(arguments.suite, arguments.Overrides());
  const std::vector<TrialSpec> all = TrialsOfShard(suite.Trials(), Shard::Parse(arguments.shard));
  const std::vector<TrialSpec> specs = StartDataset(arguments, suite, all, console);
  SaveSuiteInDataset(arguments.output, suite.Text());
  const std::vector<ExperimentIdentity> identities = suite.Identities();
  SaveIdentities(arguments.output, identities);
  {
    Progress progress(console, "Sequences", specs.size());
    ParallelFor(static_cast<int>(specs.size()), [&](int index) {
      const TrialSpec& spec = specs[index];
      const std::filesystem::path folder = arguments.output / spec.SequenceName();
      SaveIdentities(folder / "truth", {identities[spec.experiment_index]});
      WriteSequence(*suite.Simulate(spec), spec, folder,
                    {arguments.normals, arguments.flow, arguments.cloud});
      progress.Advance();
    });
  }
  console.out << fmt::format("Wrote {} sequences to {}\n", all.size(), arguments.output.string());
  return kFine;
}

}  // namespace stepbench
