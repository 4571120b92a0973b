#include <fmt/format.h>

#include "bench/cli/commands.h"
#include "bench/cli/output.h"
#include "reports/gate/baseline.h"
#include "reports/gate/escape.h"

namespace stepbench {

ExitStatus BaselineCommand(const Arguments& arguments, const Console& console) {
  const Snapshot snapshot = ReadRun(arguments.run).snapshot;
  for (const std::string& gap : snapshot.gaps) {
    console.err << PrintableText(fmt::format("stepbench: {} {}", arguments.run.string(), gap))
                << '\n';
  }
  if (!snapshot.gaps.empty()) {
    return kIncomplete;
  }
  PrepareOutputFile(OutputOf(arguments), FileFormat::kBaseline);
  SaveBaseline(arguments.output, snapshot);
  console.out << fmt::format("Wrote {} ({} kB)\n", arguments.output.string(),
                             (std::filesystem::file_size(arguments.output) + 999) / 1000);
  return kFine;
}

}  // namespace stepbench
