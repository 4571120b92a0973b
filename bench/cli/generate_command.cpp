#include "bench/cli/commands.h"
#include "bench/cli/output.h"
#include "bench/dataset.h"
#include "bench/suite.h"
#include "core/parallel.h"

namespace stepbench {

ExitStatus GenerateCommand(const Arguments& arguments, const Console& console) {
  const Suite suite(arguments.suite, arguments.Overrides());
  PrepareOutputFolder(arguments, [](const std::filesystem::path& entry) {
    return std::filesystem::exists(entry / "truth/masks");
  });

  SaveSuiteInDataset(arguments.output, suite.Text());
  SaveIdentities(arguments.output, suite.Identities());
  const std::vector<TrialSpec> specs = suite.Trials();
  {
    Progress progress(console, "Sequences", specs.size());
    ParallelFor(static_cast<int>(specs.size()), [&](int index) {
      const TrialSpec& spec = specs[index];
      WriteSequence(*suite.Simulate(spec), spec, arguments.output / spec.SequenceName(),
                    {arguments.normals, arguments.flow, arguments.cloud});
      progress.Advance();
    });
  }
  console.out << fmt::format("Wrote {} sequences to {}\n", specs.size(), arguments.output.string());
  return kFine;
}

}  // namespace stepbench
