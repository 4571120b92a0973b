#include "bench/training/mask_recipe.h"

#include "bench/progress.h"
#include "bench/suite/suite_file.h"
#include "bench/training/mask_augmentation.h"
#include "bench/training/patch_mining.h"
#include "bench/training/recipe.h"
#include "core/os/parallel.h"
#include "detectors/ground_mask/ground_mask.h"
#include "detectors/patch_cnn/network_input.h"
#include "detectors/torch.h"

namespace stepbench {
namespace {

cv::Mat1b TrueGround(const cv::Mat1b& labels) {
  return (labels == kGround) | (labels == kRiser) | (labels == kStepTop);
}

// Counts of pixels.
struct MaskTally {
  double both = 0;    // Ground in the mask and in truth.
  double either = 0;  // Ground in one of them at least.
  double rest = 0;    // Ground in neither.
  double steps = 0;
  double steps_masked = 0;
  double steps_skipped = 0;           // By the corner rule.
  double steps_skipped_by_truth = 0;  // By the corner rule on a perfect mask.

  void Add(const cv::Mat1b& mask, const FrameTruth& truth) {
    const cv::Mat1b ground = TrueGround(truth.labels);
    const cv::Mat1b step = StrictSteps(truth) & truth.scored;
    const cv::Rect window = InputArea(Architecture{}, {0, 0, 1, 1});
    both += cv::countNonZero(mask & ground);
    either += cv::countNonZero(mask | ground);
    rest += cv::countNonZero(~(mask | ground));
    steps += cv::countNonZero(step);
    steps_masked += cv::countNonZero(step & ~mask);
    steps_skipped += cv::countNonZero(step & ~WindowsOnGround(mask, window));
    steps_skipped_by_truth += cv::countNonZero(step & ~WindowsOnGround(ground, window));
  }

  [[nodiscard]] std::string Report() const {
    const auto share = [](double part, double whole) {
      return whole > 0 ? fmt::format("{:.1f}%", 100 * part / whole) : "undefined";
    };
    return fmt::format(
        "On held-out scenes, the IoU is {} for ground and {} for the rest.\n"
        "Of the step pixels, {} are masked out. The corner rule skips {}, and {} on a true mask.\n",
        share(both, either), share(rest, rest + either - both), share(steps_masked, steps),
        share(steps_skipped, steps), share(steps_skipped_by_truth, steps));
  }
};

}  // namespace

bool IsMaskRecipe(const std::string& name_or_path) {
  const SettingsFile file = OpenSettingsFile(name_or_path, {}, BuiltInRecipes(), "recipe");
  return file.settings.Find("network") != nullptr;
}

MaskRecipe::MaskRecipe(const std::string& name_or_path, const Settings& overrides) {
  SettingsFile file = OpenSettingsFile(name_or_path, {}, BuiltInRecipes(), "recipe");
  file.settings.Merge(overrides);
  Options options(file.settings);
  std::string network = "ground-mask";
  std::string suite = "training";
  options.Choice("network", network, {"ground-mask"}, "Left out in a recipe for patches");
  options.Text("suite", suite, "The suite whose conditions the scenes are drawn from");
  options.Seed("seed", seed_, "Decides the scenes, their augmentation and the first weights");
  options.Integer("scenes", scenes_, {1, 1e5}, "One frame is taken from each");
  options.Integer("held_out_scenes", held_out_scenes_, {1, 1e4}, "Further ones, for scoring");
  Options training = options.Section("training");
  training.Integer("updates", training_.updates, {1, 1e7}, "Steps of Adam");
  training.Integer("batch", training_.batch, {1, 1000}, "Images in one update");
  training.Number("learning_rate", training_.learning_rate, {1e-6, 1}, "Adam's largest step size");
  options.RefuseUnknownKeys();

  suite_ = TrainingSuite(suite, seed_, file.path.parent_path());
  toml_ = DeclaredToml(options);
}

TrainedMask MaskRecipe::Train(Observer& observer) const {
  const Random random(seed_, Use::kTraining);
  const auto photograph = [&](int scene) {
    // Those to train on get little more detail than the network takes in, which is far faster.
    Random draws = random.Fork("scenes").Fork(scene);
    Simulation simulation = scene < scenes_
                                ? DrawScene(*suite_, scene, draws, kMaskInputPx * 9 / 10)
                                : DrawScene(*suite_, scene, draws);
    return simulation.Read(draws.Below(simulation.FrameCount()), {.colour = true},
                           /*with_truth=*/true);
  };

  std::vector<MaskExample> examples(scenes_);
  std::optional<Progress> progress(std::in_place, observer, "Scenes", scenes_);
  ParallelFor(scenes_, [&](int scene) {
    const Capture capture = photograph(scene);
    examples[scene] = {capture.frame.colour->bgr, TrueGround(capture.truth->labels)};
    progress->Advance();
  });

  progress.emplace(observer, "Updates", training_.updates);
  MaskWeights weights = Torch().train_mask_network(
      [&](Random draw) { return Augmented(examples[draw.Below(scenes_)], draw.Fork("changes")); },
      training_, random.Fork("network"),
      [&](double loss) { progress->Advance(fmt::format("loss {:.3f}", loss)); });
  weights.recipe = toml_;

  progress.emplace(observer, "Held-out scenes", held_out_scenes_);
  MaskTally tally;
  for (int scene = scenes_; scene < scenes_ + held_out_scenes_; ++scene) {
    const Capture capture = photograph(scene);
    const cv::Mat3b& bgr = capture.frame.colour->bgr;
    tally.Add(Torch().segment_ground(weights, bgr, bgr.size()), *capture.truth);
    progress->Advance();
  }
  return {weights, tally.Report()};
}

}  // namespace stepbench
