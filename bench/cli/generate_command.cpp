#include "bench/cli/commands.h"
#include "bench/cli/output.h"
#include "bench/cli/resume.h"
#include "bench/dataset.h"
#include "bench/suite.h"
#include "core/parallel.h"

namespace stepbench {
namespace {

bool WasGenerated(const std::filesystem::path& entry) {
  return std::filesystem::exists(entry / "truth/masks") ||
         std::filesystem::exists(entry / "truth" / kIdentityFile);
}

}  // namespace

ExitStatus GenerateCommand(const Arguments& arguments, const Console& console) {
  const Suite suite(arguments.suite, arguments.Overrides());
  const std::vector<TrialSpec> all = TrialsOfShard(suite.Trials(), Shard::Parse(arguments.shard));
  if (PrepareOutputFolder(arguments, WasGenerated, PlanOf("generate", suite, arguments))) {
    console.err << fmt::format("Resuming {}.\n", arguments.output.string());
  }

  SaveSuiteInDataset(arguments.output, suite.Text());
  const std::vector<ExperimentIdentity> identities = suite.Identities();
  SaveIdentities(arguments.output, identities);
  std::vector<TrialSpec> specs = all;
  std::erase_if(specs, [&](const TrialSpec& spec) {  // This file is a sequence's last.
    return std::filesystem::exists(arguments.output / spec.SequenceName() / "sequence.json");
  });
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
