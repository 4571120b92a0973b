#include "bench/cli/commands.h"
#include "bench/cli/output.h"
#include "bench/cli/run_folder.h"
#include "bench/worse_frames.h"
#include "reports/gate/baseline.h"
#include "reports/gate/compare.h"
#include "reports/gate/writers.h"

namespace stepbench {
namespace {

namespace fs = std::filesystem;

GateKeys GateOverrides(const Arguments& arguments) {
  const Options options(arguments.Overrides());
  GateKeys keys = DeclareGate(options);
  options.RefuseUnknownKeys();
  return keys;
}

// Where one form of the verdict goes. The path is empty if it is not wanted.
OutputOptions VerdictFile(const Arguments& arguments, const fs::path& file,
                          const char* name_in_folder) {
  OutputOptions output = OutputOf(arguments);
  output.path = file.empty() && !output.path.empty() ? output.path / name_in_folder : file;
  if (!output.path.empty()) {
    PrepareOutputFile(output, FileFormat::kMarkup);
  }
  return output;
}

}  // namespace

ExitStatus CompareCommand(const Arguments& arguments, const Console& console) {
  const GateKeys overrides = GateOverrides(arguments);
  const OutputOptions markdown = VerdictFile(arguments, arguments.markdown, "compare.md");
  const OutputOptions junit = VerdictFile(arguments, arguments.junit, "junit.xml");
  const OutputOptions html = VerdictFile(arguments, arguments.html, "compare.html");

  const GateInput base = ReadRunOrBaseline(arguments.base);
  const GateInput next = ReadRunOrBaseline(arguments.run);
  const Verdict verdict = Compare(base.snapshot, next.snapshot, overrides);

  console.out << VerdictText(verdict);
  if (!markdown.path.empty()) {
    WriteOutputFile(markdown, FileFormat::kMarkup, VerdictMarkdown(verdict));
  }
  if (!junit.path.empty()) {
    WriteOutputFile(junit, FileFormat::kMarkup, VerdictJunit(verdict));
  }
  if (!html.path.empty()) {
    WriteOutputFile(html, FileFormat::kMarkup,
                    VerdictHtml(verdict, DrawWorseFrames(base, next, verdict)));
    console.out << "Report: " << fs::absolute(html.path).string() << '\n';
  }
  return StatusOf(verdict);
}

}  // namespace stepbench
