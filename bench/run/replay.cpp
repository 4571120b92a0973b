#include <regex>

#include "bench/catalogue.h"
#include "bench/hosts/score_range.h"
#include "bench/output/output_folder.h"
#include "bench/play/saver.h"
#include "bench/scoring/overlay.h"
#include "bench/scoring/scorer.h"
#include "core/os/files.h"

namespace stepbench {
namespace {

namespace fs = std::filesystem;

TrialSpec FindSequence(const Suite& suite, const std::string& name) {
  static const std::regex parts(R"((.*)-c(\d{1,7})-t(\d{1,9})(-control)?)");
  std::smatch match;
  std::regex_match(name, match, parts);
  const auto experiment = std::ranges::find(suite.experiments(), match.str(1), &Experiment::name);
  if (experiment != suite.experiments().end() &&
      std::stoi(match[2]) < std::ssize(experiment->setups)) {
    const int condition = std::stoi(match[2]);
    const int trial = std::stoi(match[3]);
    const Setup& setup = experiment->setups[condition];
    if (trial >= setup.first_trial && trial < setup.first_trial + setup.controls) {
      // A control goes by the name of any hazard that shares it.
      TrialSpec spec = suite.SpecOf(static_cast<int>(experiment - suite.experiments().begin()),
                                    condition, trial, /*control=*/false);
      spec.control = match[4].matched;
      return spec;
    }
  }
  throw InputError("that run has no sequence {}. Its names are like {}.", name,
                   suite.SpecOf(0, 0, 0, /*control=*/false).SequenceName());
}

// Saves the frames too, and overlays that say what was right.
class ReplaySaver final : public Saver {
 public:
  ReplaySaver(const fs::path& folder, const Scorer& scorer)
      : Saver({folder, [](int i) { return fs::path(FrameFileName(i)).stem(); }, "score/{name}.png",
               "", "stages/{stage}/{name}.png"}),
        scorer_(scorer) {}

  [[nodiscard]] bool Wants(int index, int detector) const override {
    return scorer_.Wants(index, detector) || scorer_.pass.truth.frames[index].scored ||
           !scorer_.pass.entrants[detector].pool->Info().stateless;
  }

  [[nodiscard]] Channels Images() const override { return {.colour = true, .depth = true}; }

  void Take(const Answer& answer) override {
    Saver::Take(answer);
    const cv::Mat3b& bgr = answer.frame.colour.value().bgr;
    Save("rgb/{name}.png", answer.index, bgr);
    Save("depth/{name}.png", answer.index, answer.frame.depth.value().counts);
    Save("overlay/{name}.png", answer.index,
         DrawScored(bgr, answer.prediction.detection.score, scorer_.KeyOf(answer)));
  }

 private:
  const Scorer& scorer_;
};

}  // namespace

ReplayResult Replay(const ReplayOptions& options, Observer& observer) {
  const fs::path file = options.run / "suite.toml";
  if (!fs::exists(file)) {
    throw InputError("{} holds no suite.toml. Name a folder written by `stepbench run`.",
                     options.run.string());
  }
  // A bare name stands for the run's detector of that name.
  const Suite suite = LoadSuite(file, options.overrides);
  const TrialSpec spec = FindSequence(suite, options.sequence);
  const DetectorPools& pools = suite.SetupOf(spec).detectors;
  if (pools.size() != 1) {
    throw InputError("`replay` takes one of the run's detectors. Give it as --detector NAME.");
  }
  DetectorPool& pool = *pools.front();
  suite.SetupOf(spec).CheckDetectors();
  const auto folder = std::make_shared<OutputFolder>(
      OutputOf(options.output, {{file, options.overrides}}), Results{Layout::kReplay});
  folder->Start();
  ReplayResult result{fmt::format("{} on {} ({})", pool.name(), spec.SequenceName(),
                                  ConditionText(spec.condition))};
  WriteFile(options.output.path / "replay.txt", result.title + '\n');

  const std::unique_ptr<StagedTrial> trial = suite.Stage(spec);
  Scorer scorer(*trial, pools, Scorer::Mode::kReplay);
  ReplaySaver saver(options.output.path, scorer);
  Play(scorer.frames(), pools, {&scorer, &saver});
  RefuseZeroAndOne(std::max(pool.highest_score(), LoadHighestScores(options.run)[pool.name()]),
                   "of " + pool.name());
  for (const PassFrame& frame : scorer.pass.entrants.front().frames) {
    if (scorer.pass.truth.frames[frame.record.index].scored) {
      result.frames.push_back(frame.record);
    }
  }
  result.stop = scorer.pass.entrants.front().stop;
  result.failed_frames = !saver.FirstFailure().empty();
  FinishFolder(folder, observer);
  return result;
}

}  // namespace stepbench
