#include <set>

#include "bench/catalogue.h"
#include "bench/dataset/dataset.h"
#include "bench/run/resume.h"

namespace stepbench {
namespace {

namespace fs = std::filesystem;

// The sequences that a folder lacks, in whole or in part.
std::vector<TrialSpec> SequencesLeft(std::vector<TrialSpec> specs, const fs::path& path,
                                     OutputFolder& folder) {
  std::set<fs::path> damaged;
  for (const fs::path& name : folder.lost()) {
    damaged.insert(*name.begin());
  }
  folder.Remove([&](const fs::path& name) { return damaged.contains(*name.begin()); });
  std::erase_if(specs, [&](const TrialSpec& spec) {  // This file is a sequence's last.
    return fs::exists(path / spec.SequenceName() / "sequence.json");
  });
  return specs;
}

}  // namespace

int Generate(const GenerateOptions& options, Observer& observer) {
  const Suite suite = LoadSuite(options.suite.name, options.suite.overrides);
  const Shard shard = Shard::Parse(options.shard);
  const std::vector<TrialSpec> all = TrialsOfShard(suite.Trials(), shard);
  Plan plan = PlanOf("generate", suite, shard);
  for (const auto& [flag, given] :
       {std::pair("--normals", options.normals), std::pair("--flow", options.flow),
        std::pair("--cloud", options.cloud)}) {
    plan.shared[flag] = given ? "given" : "not set";
  }
  std::set<fs::path> names;
  std::ranges::transform(all, std::inserter(names, names.end()), &TrialSpec::SequenceName);
  const fs::path& path = options.output.path;
  const auto folder = std::make_shared<OutputFolder>(OutputOf(options.output, {options.suite}),
                                                     ResultsInFolders(Layout::kDataset, names));
  if (folder->Start(plan)) {
    observer.Note(fmt::format("Resuming {}.", path.string()));
  }
  const std::vector<TrialSpec> specs = SequencesLeft(all, path, *folder);
  const std::vector<ExperimentIdentity> identities = suite.Identities();
  SaveSuiteInDataset(path, suite.Text());
  SaveIdentities(path, identities);

  Progress progress(observer, "Sequences", specs.size());
  ParallelFor(static_cast<int>(specs.size()), [&](int index) {
    const TrialSpec& spec = specs[index];
    SaveIdentities(path / spec.SequenceName() / "truth", {identities[spec.experiment_index]});
    WriteSequence(*suite.Stage(spec), spec, path / spec.SequenceName(),
                  {options.normals, options.flow, options.cloud});
    progress.Advance();
  });
  FinishFolder(folder, observer);
  return static_cast<int>(all.size());
}

}  // namespace stepbench
