#include "bench/training/recipe.h"

#include <numeric>

#include "bench/progress.h"
#include "bench/suite/suite_file.h"
#include "bench/training/patch_mining.h"
#include "core/error.h"
#include "core/os/parallel.h"
#include "detectors/patch_cnn/checkpoint.h"
#include "detectors/patch_cnn/patch_cnn.h"

namespace stepbench {
namespace {

struct SplitPatches {
  std::vector<LabelledPatch> training;
  std::vector<LabelledPatch> validation;
  std::vector<LabelledPatch> test;
};

Eigen::Vector3i CountByClass(const PatchSet& patches) {
  Eigen::Vector3i counts = Eigen::Vector3i::Zero();
  for (const LabelledPatch& patch : std::views::join(patches)) {
    ++counts[static_cast<int>(patch.label)];
  }
  return counts;
}

// Few scenes show an occlusion within a phone's range, so a blind split may leave the test scenes
// without one. Dealing scenes out from those with the most gives each part its share.
std::vector<int> ScenesByOcclusions(const PatchSet& patches) {
  std::vector<int> scenes(patches.size());
  std::iota(scenes.begin(), scenes.end(), 0);
  std::ranges::stable_sort(scenes, std::greater(), [&](int scene) {
    return std::ranges::count(patches[scene], PatchClass::kOcclusion, &LabelledPatch::label);
  });
  return scenes;
}

// The split is by scene, because neighbouring patches are nearly copies of each other.
SplitPatches SplitByScene(const PatchSet& patches, const std::array<int, 3>& shares) {
  const auto [training, validation, test] = shares;
  const int unit = std::gcd(training, std::gcd(validation, test));
  const std::vector<int> stratified = ScenesByOcclusions(patches);
  SplitPatches split;
  for (int turn = 0; turn < std::ssize(patches); ++turn) {
    // With test scenes, training gets the first turn, so that it has every class if any part does.
    const int place = (turn * unit + (test > 0 ? training + validation + test - unit : 0)) %
                      (training + validation + test);
    std::ranges::copy(patches[test > 0 ? stratified[turn] : turn],
                      std::back_inserter(place < validation          ? split.validation
                                         : place < validation + test ? split.test
                                                                     : split.training));
  }
  return split;
}

// A class that is absent from the test scenes would cap the macro figures at two thirds.
void ShowTestClasses(const SplitPatches& split, Observer& observer) {
  const Eigen::Vector3i counts = CountByClass({split.test});
  if (counts.sum() > 0) {
    observer.Note(fmt::format(
        "The test scenes hold {} occlusion, {} step and {} plane patches.{}", counts[0], counts[1],
        counts[2], counts.minCoeff() == 0 ? " A missing class scores 0: add scenes." : ""));
  }
}

TrainedNetwork TrainWithProgress(const Architecture& architecture, const SplitPatches& patches,
                                 const TrainingOptions& options, Random random,
                                 const std::filesystem::path& checkpoint, Observer& observer) {
  const int done = LoadCheckpoint(checkpoint).value_or(TrainingState()).epochs;
  if (done > 0) {
    observer.Note(fmt::format("Resuming after epoch {}.", done));
  }
  Progress progress(observer, "Epochs", options.epochs - done);
  const auto show = [&](const EpochReport& report) {
    progress.Advance(fmt::format("loss {:.3f}, validation F1 {:.3f}", report.training_loss,
                                 report.validation.Macro().f1));
  };
  return TrainNetwork(architecture, patches.training, patches.validation, options, random, show,
                      checkpoint);
}

std::string SettingsOfSuite(const SettingsFile& suite) {
  std::string text;
  for (const SettingsFile& experiment : ExpandSuite(suite, {})) {
    text += "[experiment]\n";
    for (const Setting& setting : experiment.settings.all()) {
      text += fmt::format("{} = {}\n", setting.key, setting.value.Toml());
    }
  }
  return text;
}

}  // namespace

std::string DeclaredToml(const Options& options) {
  std::string toml;
  for (const Declaration& option : options.declarations()) {
    toml += fmt::format("{} = {}\n", option.key, option.value.Toml());
  }
  return toml;
}

Recipe::Recipe(const std::string& name_or_path, const Settings& overrides) {
  SettingsFile file = OpenSettingsFile(name_or_path, {}, BuiltInRecipes(), "recipe");
  file.settings.Merge(overrides);
  folder_ = file.path.parent_path();
  const Options options(file.settings);
  DeclarePatches(options);
  patches_identity_ =
      DeclaredToml(options) +
      (frames_.Given() ? frames_.Fingerprint() : SettingsOfSuite(OpenSuiteFile(suite_, folder_)));
  DeclareNetwork(options);
  options.RefuseUnknownKeys();
  toml_ = DeclaredToml(options);
  identity_ = patches_identity_ + toml_;
}

Recipe Recipe::FromLine(std::string line) {
  std::vector<std::string> assignments;
  for (std::size_t space = line.rfind(' '); line.find('=', space) != std::string::npos;
       space = line.rfind(' ')) {
    assignments.insert(assignments.begin(), line.substr(space + 1));
    line.resize(space);
  }
  return {line, Settings::FromArguments(assignments)};
}

void Recipe::DeclarePatches(Options options) {
  options.Text("suite", suite_, "The suite whose conditions the scenes are drawn from");
  options.Seed("seed", seed_, "Decides the scenes, the patches and the first weights");
  options.Integer("scenes", scenes_, {2, 1e4}, "One frame is taken from each");
  options.Choice("mining.method", method_, {"hard-negatives", "plane-contour", "truth"},
                 "Many patches by the simulator's truth; the paper's data set; or that by truth");
  if (method_ != "hard-negatives") {
    mining_.Declare(options.Section("mining"));
  }
  frames_.Declare(options.Section("frames"));
  if (frames_.Given() && method_ != "plane-contour") {
    options.Refuse("mining.method", "real frames have no truth. Set it to plane-contour.");
  }
  std::string fit = "least-squares";
  options.Choice("normals", fit, {"least-squares", "ransac"}, "How normals are fitted");
  architecture_.inputs.ransac = fit == "ransac";
}

void Recipe::DeclareNetwork(Options options) {
  int variant = 5;
  options.Integer("variant", variant, {1, 10}, "Inputs and patch size, by the paper's Table 1");
  const bool ransac = architecture_.inputs.ransac;
  architecture_ = Architecture::OfVariant(variant);
  architecture_.inputs.ransac = ransac;
  if (frames_.Given() && !frames_.HaveColour() && architecture_.inputs.NeedColour()) {
    options.Refuse("variant", "that reads colour. Set frames.rgb, or choose variant 5 or 10.");
  }
  options.Flag("padded", architecture_.padded, "The paper's network, for single patches only");
  options.Integers("split", split_, {0, 100}, "Shares of the scenes: training, validation, test");
  if (split_[0] == 0 || split_[1] == 0) {
    options.Refuse("split", "its first two shares must be above 0.");
  }
  training_.Declare(options.Section("training"));
  options.Number("training.fallback_rate", fallback_rate_, {1e-6, 1},
                 "If the network collapses at a higher rate, it is trained again at this one");
  training_seed_ = seed_;
  options.Seed("training.seed", training_seed_, "Other first weights, on the same patches");
}

PatchSet Recipe::HardNegativePatches(Observer& observer) const {
  const Suite suite = TrainingSuite(suite_, seed_, folder_);
  const Channels channels{.colour = architecture_.inputs.NeedColour(), .depth = true};
  PatchSet patches(scenes_);
  Progress progress(observer, "Scenes", scenes_);
  ParallelFor(scenes_, [&](int scene) {
    Random random = Random(seed_, Use::kTraining).Fork("mining").Fork(scene);
    const Capture capture =
        SimulatedFrame(suite, scene, channels, /*with_truth=*/true, random).capture;
    patches[scene] = MinePatches(capture.frame, *capture.truth, architecture_, random);
    progress.Advance();
  });
  return patches;
}

PatchSet Recipe::MasterPatches(Observer& observer) const {
  const std::filesystem::path file = CacheFile(patches_identity_, "patches");
  if (std::filesystem::exists(file)) {
    return LoadMasterPatches(file);
  }
  const Random random(seed_, Use::kTraining);
  std::optional<Suite> suite;
  if (!frames_.Given()) {
    suite = TrainingSuite(suite_, seed_, folder_);
  }
  const auto simulate = [&](int scene) {
    Random of_scene = random.Fork("mining").Fork(scene);
    return std::vector{SimulatedFrame(*suite, scene, {.colour = true, .depth = true},
                                      /*with_truth=*/method_ == "truth", of_scene)};
  };
  PatchSet masters =
      MineMasterPatches(suite ? SceneSource{scenes_, simulate} : frames_.Scenes(), mining_,
                        architecture_.inputs.ransac, random.Fork("centres"), observer);
  SaveMasterPatches(file, masters);
  return masters;
}

TrainingResult Recipe::Train(Observer& observer) const {
  if (std::optional<TrainingResult> cached = Cached()) {
    return *std::move(cached);
  }
  const PatchSet patches = method_ == "hard-negatives"
                               ? HardNegativePatches(observer)
                               : NarrowPatches(MasterPatches(observer), architecture_);
  const Eigen::Vector3i counts = CountByClass(patches);
  if (counts[static_cast<int>(PatchClass::kStep)] == 0) {
    throw InputError(
        "no step was found in {} scenes. Add scenes that show one, or lower "
        "mining.plane-contour.roughness_factor.",
        patches.size());
  }
  const SplitPatches split = SplitByScene(patches, split_);
  ShowTestClasses(split, observer);

  const std::array checkpoints = {CacheFile(identity_, "checkpoint"),
                                  CacheFile(identity_, "fallback.checkpoint")};
  const Random random = Random(training_seed_, Use::kTraining).Fork("network");
  const auto train = [&](double rate, const std::filesystem::path& checkpoint) {
    TrainingOptions options = training_;
    options.learning_rate = rate;
    return TrainWithProgress(architecture_, split, options, random, checkpoint, observer);
  };
  double rate = training_.learning_rate;
  TrainedNetwork trained = train(rate, checkpoints[0]);
  const bool fall_back = trained.collapsed && fallback_rate_ < rate;
  if (fall_back) {
    observer.Note(fmt::format("The network collapsed at a rate of {}. Starting again at {}.", rate,
                              fallback_rate_));
    // The first run may have been good before it collapsed.
    if (const TrainedNetwork again = train(fallback_rate_, checkpoints[1]);
        again.validation.loss < trained.validation.loss) {
      trained = again;
      rate = fallback_rate_;
    }
  }
  trained.weights.recipe = toml_;
  TrainingResult result{.weights = trained.weights,
                        .epoch = trained.epoch,
                        .learning_rate = rate,
                        .fell_back = fall_back,
                        .patches = counts,
                        .validation = trained.validation,
                        .test = ScorePatches(trained.weights, split.test)};
  SaveResult(identity_, result);
  for (const std::filesystem::path& checkpoint : checkpoints) {
    std::filesystem::remove(checkpoint);
  }
  return result;
}

DetectorFactory ConfigurePatchCnnWithRecipe(Options options) {
  std::string line;
  options.Text("recipe", line,
               "Takes the weights from the cache: a recipe and its overrides, as in "
               "\"paper variant=3\"");
  if (line.empty()) {
    return ConfigurePatchCnn(options);
  }
  const Recipe recipe = Recipe::FromLine(line);
  const auto load = [recipe, line] {
    const std::optional<TrainingResult> cached = recipe.Cached();
    if (!cached) {
      throw InputError(
          "detector.patch-cnn.recipe is \"{}\", which has not been trained. Run `stepbench train` "
          "on it first, with --set before each override.",
          line);
    }
    return cached->weights;
  };
  return ConfigurePatchCnnFrom(options, WeightsSource{line, recipe.architecture(), load});
}

}  // namespace stepbench
