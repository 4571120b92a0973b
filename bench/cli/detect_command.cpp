#include <atomic>
#include <ranges>
#include <set>

#include "bench/cli/output.h"
#include "bench/cli/real_data.h"
#include "bench/prediction_files.h"
#include "core/error.h"
#include "core/parallel.h"

namespace stepbench {
namespace {

namespace fs = std::filesystem;

ExitStatus DetectInDataset(const Arguments& arguments, const Console& console) {
  RefuseRecordingOptions(arguments);
  const auto pool = TheOneDetector(Options(arguments.Overrides()));
  const std::vector<fs::path> sequences = ListSequences(arguments.dataset);
  const DetectorInfo info = pool->Info();
  std::set<fs::path> names;
  std::ranges::transform(sequences, std::inserter(names, names.end()), &fs::path::filename);
  ClaimOutputFolder(arguments, ResultsInFolders(Layout::kPredictions, names)).Start();
  WritePredictionsInfo(arguments.output,
                       {pool->name(), info.task, ThreadCount() == 1, info.stateless});

  std::vector<std::vector<std::string>> failures(sequences.size());
  std::atomic<int> left_out = 0;
  {
    Progress progress(console, "Sequences", sequences.size());
    ParallelFor(static_cast<int>(sequences.size()), [&](int i) {
      const SequenceReader sequence(sequences[i]);
      left_out += sequence.LeftOutCount();
      failures[i] = WritePredictions(sequence, *pool->Borrow(),
                                     arguments.output / sequences[i].filename(), arguments.stages);
      progress.Advance();
    });
  }
  pool->RefuseMasksOfZeroAndOne();
  if (left_out > 0) {
    console.out << fmt::format("Left out {} frames that are not in every list.\n", left_out.load());
  }
  console.out << fmt::format("Wrote predictions for {} sequences to {}\n", sequences.size(),
                             arguments.output.string());
  for (const std::string& failure : std::views::join(failures)) {
    console.err << fmt::format("stepbench: {} failed on some frames: {}\n", pool->name(), failure);
    return kIncomplete;
  }
  return kFine;
}

}  // namespace

std::shared_ptr<DetectorPool> TheOneDetector(const Options& options) {
  const auto pools = ConfigureDetectors(options);
  options.RefuseUnknownKeys();
  if (pools.size() != 1) {
    options.Refuse("detectors", "`detect` takes one detector. Run it once for each.");
  }
  return pools.front();
}

ExitStatus DetectCommand(const Arguments& arguments, const Console& console) {
  if (arguments.dataset.empty() && arguments.depth.empty()) {
    throw InputError("`detect` needs a DATASET or a recording, or one frame as --depth FILE.");
  }
  if (arguments.dataset.empty()) {
    return DetectInFrame(arguments, console);
  }
  return NamesRecording(arguments) ? DetectInRecording(arguments, console)
                                   : DetectInDataset(arguments, console);
}

}  // namespace stepbench
