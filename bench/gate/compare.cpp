#include "reports/gate/compare.h"

#include "bench/gate/worse_frames.h"
#include "bench/output/output_file.h"
#include "reports/gate/baseline.h"
#include "reports/pages/escape.h"

namespace stepbench {

void MakeBaseline(const std::filesystem::path& run, const Destination& output) {
  const Snapshot snapshot = ReadRun(run).snapshot;
  if (!snapshot.gaps.empty()) {
    throw std::runtime_error(
        PrintableText(fmt::format("{} {}", run.string(), fmt::join(snapshot.gaps, " It "))));
  }
  PrepareOutputFile(OutputOf(output, {}), FileFormat::kBaseline);
  SaveBaseline(output.path, snapshot);
}

Verdict Compare(const CompareOptions& options) {
  const Options declared(options.overrides);
  const GateKeys overrides = DeclareGate(declared);
  declared.RefuseUnknownKeys();
  const auto output_at = [&](const std::filesystem::path& file) {
    return OutputOf({file, options.force}, {.files = {options.base, options.next}});
  };
  for (const std::filesystem::path& file : {options.markdown, options.junit, options.html}) {
    if (!file.empty()) {
      PrepareOutputFile(output_at(file), FileFormat::kMarkup);
    }
  }
  const GateInput base = ReadRunOrBaseline(options.base);
  const GateInput next = ReadRunOrBaseline(options.next);
  Verdict verdict = Compare(base.snapshot, next.snapshot, overrides);
  const auto write = [&](const std::filesystem::path& file, const auto& text_of) {
    if (!file.empty()) {
      WriteOutputFile(output_at(file), FileFormat::kMarkup, text_of(verdict));
    }
  };
  write(options.markdown, VerdictMarkdown);
  write(options.junit, VerdictJunit);
  write(options.html,
        [&](const Verdict& of) { return VerdictHtml(of, DrawWorseFrames(base, next, of)); });
  return verdict;
}

}  // namespace stepbench
