#include "bench/training/recipe.h"

#include "bench/suite_file.h"
#include "bench/training/patch_mining.h"
#include "core/parallel.h"

namespace stepbench {
namespace {

constexpr int kScenesPerValidationScene = 8;

// Every scene is a trial of its own, in a condition drawn at random.
std::vector<LabelledPatch> PatchesOfScene(const Suite& suite, int scene,
                                          const Architecture& architecture, Random random) {
  TrialSpec spec{.experiment_index = random.Below(static_cast<int>(suite.experiments().size())),
                 .trial = scene,
                 .control = random.Chance(0.1)};
  const std::vector<Setup>& setups = suite.experiments()[spec.experiment_index].setups;
  spec.condition_index = random.Below(static_cast<int>(setups.size()));
  const std::unique_ptr<Simulation> simulation = suite.Simulate(spec);

  const std::vector<FrameFacts> frames = simulation->Truth().frames;
  const auto scored = static_cast<int>(std::ranges::count_if(frames, &FrameFacts::scored));
  const int index = simulation->FrameCount() - 1 - random.Below(scored);  // They come last.
  const Capture capture = simulation->Read(index, {.depth = true}, /*with_truth=*/true);
  return MinePatches(capture.frame, *capture.truth, architecture, random);
}

}  // namespace

Recipe::Recipe(const std::string& name_or_path, const Settings& overrides) {
  SettingsFile file = OpenSettingsFile(name_or_path, {}, BuiltInRecipes(), "recipe");
  file.settings.Merge(overrides);
  Options options(file.settings);
  std::string suite = "training";
  options.Text("suite", suite, "The suite whose conditions the scenes are drawn from");
  options.Seed("seed", seed_, "Decides the scenes, the patches and the first weights");
  options.Integer("scenes", scenes_, {kScenesPerValidationScene, 1e4},
                  "One frame is taken from each");
  training_.Declare(options.Section("training"));
  options.RefuseUnknownKeys();

  Settings seeded;
  seeded.Set({"seed", {static_cast<std::int64_t>(seed_)}});
  seeded.Set({"streams", {std::string("training")}});
  suite_.emplace(suite, seeded, file.path.parent_path());
  for (const Declaration& option : options.declarations()) {
    toml_ += fmt::format("{} = {}\n", option.key, option.value.Toml());
  }
}

TrainedNetwork Recipe::Train(const Console& console) const {
  const Random random(seed_, Use::kTraining);
  std::vector<std::vector<LabelledPatch>> by_scene(scenes_);
  {
    Progress progress(console, "Scenes", scenes_);
    ParallelFor(scenes_, [&](int scene) {
      by_scene[scene] =
          PatchesOfScene(*suite_, scene, architecture_, random.Fork("mining").Fork(scene));
      progress.Advance();
    });
  }
  // The split is by scene, because neighbouring patches are nearly copies of each other.
  std::vector<LabelledPatch> training;
  std::vector<LabelledPatch> validation;
  for (int scene = 0; scene < scenes_; ++scene) {
    std::ranges::move(
        by_scene[scene],
        std::back_inserter(scene % kScenesPerValidationScene == 0 ? validation : training));
  }

  Progress progress(console, "Epochs", training_.epochs);
  TrainedNetwork trained = TrainNetwork(
      architecture_, training, validation, training_, random.Fork("network"),
      [&](const EpochReport& report) {
        progress.Advance(fmt::format("loss {:.3f}, validation accuracy {:.3f}",
                                     report.training_loss, report.validation.Accuracy()));
      });
  trained.weights.recipe = toml_;
  return trained;
}

}  // namespace stepbench
