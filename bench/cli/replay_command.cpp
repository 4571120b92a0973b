#include "bench/answer_key.h"
#include "bench/cli/commands.h"
#include "bench/cli/output.h"
#include "bench/overlay.h"
#include "bench/score_range.h"
#include "bench/stretches.h"
#include "bench/suite.h"
#include "core/error.h"
#include "core/files.h"
#include "core/image_file.h"

namespace stepbench {
namespace {

namespace fs = std::filesystem;

TrialSpec FindSequence(const Suite& suite, const std::string& name) {
  const std::vector<TrialSpec> specs = suite.Trials();
  // A control goes by the name of any hazard that shares it.
  const auto found = std::ranges::find_if(specs, [&](const TrialSpec& spec) {
    return name == spec.SequenceName() || name == spec.SequenceName() + "-control";
  });
  if (found == specs.end()) {
    throw InputError("that run has no sequence {}. Its names are like {}.", name,
                     specs.back().SequenceName());
  }
  TrialSpec spec = *found;
  spec.control = name.ends_with("-control");
  return spec;
}

// Returns whether every frame was answered.
bool Replay(Simulation& simulation, Predictor& predictor, const fs::path& folder,
            const Console& console) {
  bool answered = true;
  predictor.Start(simulation.calibration(), simulation.zone());
  const SequenceTruth truth = simulation.Truth();
  for (int index = 0; index < simulation.FrameCount(); ++index) {
    const FrameFacts& facts = truth.frames[index];
    if (!facts.scored && predictor.info.stateless) {
      continue;
    }
    const std::string file = FrameFileName(index);
    predictor.stages = [&](std::string_view name, const cv::Mat& picture) {
      WriteImage(folder / "stages" / name / file, picture);
    };
    const Capture capture = simulation.Read(index, {.colour = true, .depth = true}, true);
    const Prediction prediction = predictor.Predict(capture.frame, index);
    const cv::Mat1b& score = prediction.detection.score;
    const AnswerKey key(*capture.truth, predictor.info.task);
    WriteImage(folder / "rgb" / file, capture.frame.colour->bgr);
    WriteImage(folder / "depth" / file, capture.frame.depth->counts);
    WriteImage(folder / "score" / file, score);
    WriteImage(folder / "overlay" / file, DrawScored(capture.frame.colour->bgr, score, key));

    FrameRecord record;
    Stretches(*capture.truth).Count(score, record);
    key.CountPixels(score, record);
    answered = answered && prediction.failure.empty();
    if (facts.scored) {
      console.out << fmt::format(
          "  frame {:3} at {:.2f} m: {} of {} stretches, {} false pixels {}\n", index,
          facts.distance_m.value_or(0), record.stretches_found[kDefaultThreshold], record.stretches,
          record.pixels.false_positives[kDefaultThreshold], prediction.failure);
    }
  }
  predictor.stages = nullptr;
  return answered;
}

std::shared_ptr<DetectorPool> ChooseDetector(const Arguments& arguments, const Setup& setup) {
  std::vector<std::shared_ptr<DetectorPool>> pools = setup.detectors;
  if (pools.size() > 1 && !arguments.detectors.empty()) {
    std::erase_if(pools, [&](const auto& pool) {
      return std::ranges::count(arguments.detectors, pool->name()) == 0;
    });
  }
  if (pools.size() != 1) {
    throw InputError("`replay` takes one of the run's detectors. Give it as --detector NAME.");
  }
  return pools.front();
}

}  // namespace

ExitStatus ReplayCommand(const Arguments& arguments, const Console& console) {
  if (!fs::exists(arguments.run / "suite.toml")) {
    throw InputError("{} holds no suite.toml. Name a folder written by `stepbench run`.",
                     arguments.run.string());
  }
  const fs::path file = arguments.run / "suite.toml";
  Suite suite(file, Settings::FromArguments(arguments.assignments));
  const TrialSpec spec = FindSequence(suite, arguments.sequence);
  const bool another_detector =
      !arguments.detectors.empty() && !suite.SetupOf(spec).Runs(arguments.detectors.front());
  if (another_detector) {
    suite = Suite(file, arguments.Overrides());  // Another detector, or another build of one.
  }
  const std::shared_ptr<DetectorPool> pool = ChooseDetector(arguments, suite.SetupOf(spec));
  pool->Check();
  ClaimOutputFolder(arguments, {Layout::kReplay}).Start();

  const std::string title = fmt::format("{} on {} ({})\n", pool->name(), spec.SequenceName(),
                                        ConditionText(spec.condition));
  WriteFile(arguments.output / "replay.txt", title);
  console.out << title;
  const bool answered = Replay(*suite.Simulate(spec), *pool->Borrow(), arguments.output, console);
  if (another_detector || LoadHighestScores(arguments.run)[pool->name()] <= 1) {
    pool->RefuseMasksOfZeroAndOne();
  }
  console.out << fmt::format("Frames, overlays and stages: {}\n", arguments.output.string());
  return answered ? kFine : kIncomplete;
}

}  // namespace stepbench
