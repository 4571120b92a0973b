#include "detectors/patch_cnn/training.h"

#include <cmath>

#include "core/error.h"
#include "core/units.h"
#include "detectors/patch_cnn/checkpoint.h"
#include "detectors/torch.h"

namespace stepbench {
namespace {

// A network that stays collapsed for this many epochs is given up.
constexpr int kCollapsedEpochs = 15;

// Fisher and Yates. What std::shuffle gives depends on the standard library.
std::vector<LabelledPatch> ShuffledPatches(std::span<const LabelledPatch> patches, Random random) {
  std::vector<LabelledPatch> shuffled(patches.begin(), patches.end());
  for (int i = static_cast<int>(shuffled.size()) - 1; i > 0; --i) {
    std::swap(shuffled[i], shuffled[random.Below(i + 1)]);
  }
  return shuffled;
}

// Returns the mean loss. `epoch` counts from 0.
double TrainEpoch(std::span<const LabelledPatch> patches, const TrainingOptions& options, int epoch,
                  Weights& weights, std::array<Adam, 8>& optimisers) {
  double loss = 0;
  for (std::size_t first = 0; first < patches.size(); first += options.batch) {
    const auto batch =
        patches.subspan(first, std::min<std::size_t>(options.batch, patches.size() - first));
    const double done = (epoch + 1.0 * first / patches.size()) / options.epochs;
    const double rate =
        options.learning_rate * (options.cosine_decay ? (1 + std::cos(kPi * done)) / 2 : 1);
    const Gradient gradient = Torch().loss_gradient(weights, batch);
    for (std::size_t i = 0; i < weights.layers.size(); ++i) {
      LayerWeights& layer = weights.layers[i];
      optimisers[2 * i].Update(layer.kernel, gradient.layers[i].kernel, rate, options.weight_decay);
      optimisers[2 * i + 1].Update(layer.bias, gradient.layers[i].bias, rate, options.weight_decay);
    }
    loss += gradient.loss * batch.size();
  }
  return loss / patches.size();
}

}  // namespace

void TrainingOptions::Declare(Options options) {
  options.Integer("epochs", epochs, {1, 10000}, "Passes over the training patches");
  options.Integer("batch", batch, {1, 10000}, "Patches in one update");
  options.Number("learning_rate", learning_rate, {1e-6, 1}, "Adam's step size");
  options.Number("weight_decay", weight_decay, {0, 1}, "Strength of the L2 penalty");
  options.Flag("cosine_decay", cosine_decay, "Lower the learning rate to 0 along half a cosine");
  std::string name = initialisation == Initialisation::kPaper ? "paper" : "he";
  options.Choice("initialisation", name, {"he", "paper"}, "Spread of the starting weights");
  initialisation = name == "paper" ? Initialisation::kPaper : Initialisation::kHe;
}

PatchScores ScorePatches(const Weights& weights, std::span<const LabelledPatch> patches) {
  std::vector<cv::Mat> pixels(patches.size());
  std::ranges::transform(patches, pixels.begin(), &LabelledPatch::pixels);
  const std::vector<Logits> logits = Torch().classify_patches(weights, pixels);
  PatchScores scores;
  for (std::size_t i = 0; i < patches.size(); ++i) {
    scores.loss += CrossEntropy(logits[i], patches[i].label) / patches.size();
    ++scores.confusion(static_cast<int>(patches[i].label),
                       static_cast<int>(LikeliestClass(logits[i])));
  }
  return scores;
}

MacroScores PatchScores::Macro() const {
  MacroScores macro;
  for (int i = 0; i < kPatchClasses; ++i) {
    const double right = confusion(i, i);
    const int said = confusion.col(i).sum();
    const int present = confusion.row(i).sum();
    macro.precision += right / std::max(said, 1) / kPatchClasses;
    macro.recall += right / std::max(present, 1) / kPatchClasses;
    macro.f1 += 2 * right / std::max(said + present, 1) / kPatchClasses;
  }
  return macro;
}

bool PatchScores::Collapsed() const {
  return (10 * confusion.diagonal().array() < confusion.rowwise().sum().array()).any();
}

TrainedNetwork TrainNetwork(const Architecture& architecture,
                            std::span<const LabelledPatch> training,
                            std::span<const LabelledPatch> validation,
                            const TrainingOptions& options, Random random,
                            const std::function<void(const EpochReport&)>& progress,
                            const std::filesystem::path& checkpoint) {
  if (training.empty() || validation.empty()) {
    throw InputError(
        "there are {} training and {} validation patches, but both are needed. Use more scenes.",
        training.size(), validation.size());
  }
  TrainingState state =
      LoadCheckpoint(checkpoint)
          .value_or(TrainingState{.weights = Weights::Initial(architecture, random.Fork("weights"),
                                                              options.initialisation)});
  while (state.epochs < options.epochs && state.collapsed_epochs < kCollapsedEpochs) {
    const auto shuffled = ShuffledPatches(training, random.Fork("order").Fork(state.epochs));
    const EpochReport report{.epoch = state.epochs + 1,
                             .training_loss = TrainEpoch(shuffled, options, state.epochs,
                                                         state.weights, state.optimisers),
                             .validation = ScorePatches(state.weights, validation)};
    if (!std::isfinite(report.validation.loss)) {
      throw InputError("training diverged in epoch {}. Lower learning_rate from {}.", report.epoch,
                       options.learning_rate);
    }
    if (report.epoch == 1 || report.validation.loss < state.kept_loss) {
      state.kept = state.weights;
      state.kept_epoch = report.epoch;
      state.kept_loss = report.validation.loss;
    }
    state.epochs = report.epoch;
    state.collapsed_epochs = report.validation.Collapsed() ? state.collapsed_epochs + 1 : 0;
    if (!checkpoint.empty()) {
      SaveCheckpoint(checkpoint, state);
    }
    if (progress) {
      progress(report);
    }
  }
  const PatchScores scores = ScorePatches(state.kept, validation);
  return {state.kept, state.kept_epoch, scores,
          scores.Collapsed() || state.collapsed_epochs >= kCollapsedEpochs};
}

}  // namespace stepbench
