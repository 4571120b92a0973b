#include "bench/cli/commands.h"
#include "bench/cli/output.h"
#include "bench/cli/run_folder.h"
#include "bench/worse_frames.h"
#include "core/error.h"
#include "core/files.h"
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

// Where one form of the verdict goes, or empty if it is not wanted.
fs::path VerdictFile(const Arguments& arguments, fs::path file, const char* name_in_folder) {
  if (file.empty() && !arguments.output.empty()) {
    file = arguments.output / name_in_folder;
  }
  if (file.empty()) {
    return file;
  }
  for (const fs::path& input : {arguments.base, arguments.run}) {
    if (std::error_code absent; fs::equivalent(file, input, absent)) {
      throw InputError("{} is being compared, so it cannot be written. Choose another name.",
                       file.string());
    }
  }
  PrepareOutputFile({.output = file, .force = arguments.force});
  return file;
}

}  // namespace

ExitStatus CompareCommand(const Arguments& arguments, const Console& console) {
  const GateKeys overrides = GateOverrides(arguments);
  const fs::path markdown = VerdictFile(arguments, arguments.markdown, "compare.md");
  const fs::path junit = VerdictFile(arguments, arguments.junit, "junit.xml");
  const fs::path html = VerdictFile(arguments, arguments.html, "compare.html");

  const GateInput base = ReadRunOrBaseline(arguments.base);
  const GateInput next = ReadRunOrBaseline(arguments.run);
  const Verdict verdict = Compare(base.snapshot, next.snapshot, overrides);

  console.out << VerdictText(verdict);
  if (!markdown.empty()) {
    WriteFile(markdown, VerdictMarkdown(verdict));
  }
  if (!junit.empty()) {
    WriteFile(junit, VerdictJunit(verdict));
  }
  if (!html.empty()) {
    WriteFile(html, VerdictHtml(verdict, DrawWorseFrames(base, next, verdict)));
    console.out << "Report: " << fs::absolute(html).string() << '\n';
  }
  return StatusOf(verdict);
}

}  // namespace stepbench
