#include "detectors/patch_cnn/training.h"

#include <cmath>

#include "core/error.h"
#include "core/units.h"

namespace stepbench {
namespace {

// Kingma and Ba's method for one array of weights, with the L2 penalty added to the gradient.
class Adam {
 public:
  void Update(std::vector<float>& weights, const std::vector<float>& gradient, double rate,
              double weight_decay) {
    constexpr double kBeta1 = 0.9;
    constexpr double kBeta2 = 0.999;
    constexpr double kEpsilon = 1e-8;
    // Unused weights decay towards denormal numbers, on which some processors are very slow.
    constexpr double kNegligible = 1e-15;
    mean_.resize(weights.size());
    mean_square_.resize(weights.size());
    ++updates_;
    const double step = rate / (1 - std::pow(kBeta1, updates_));
    const double unbias = 1 / (1 - std::pow(kBeta2, updates_));
    for (std::size_t i = 0; i < weights.size(); ++i) {
      const double slope = gradient[i] + weight_decay * weights[i];
      mean_[i] = kBeta1 * mean_[i] + (1 - kBeta1) * slope;
      mean_square_[i] = kBeta2 * mean_square_[i] + (1 - kBeta2) * Square(slope);
      const double moved =
          weights[i] - step * mean_[i] / (std::sqrt(unbias * mean_square_[i]) + kEpsilon);
      weights[i] = std::abs(moved) < kNegligible ? 0 : moved;
    }
  }

 private:
  std::vector<double> mean_;
  std::vector<double> mean_square_;
  int updates_ = 0;
};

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
    const Gradient gradient = LossGradient(weights, batch);
    for (std::size_t i = 0; i < weights.layers.size(); ++i) {
      LayerWeights& layer = weights.layers[i];
      optimisers[2 * i].Update(layer.kernel, gradient.layers[i].kernel, rate, options.weight_decay);
      optimisers[2 * i + 1].Update(layer.bias, gradient.layers[i].bias, rate, options.weight_decay);
    }
    loss += gradient.loss * batch.size();
  }
  return loss / patches.size();
}

double CrossEntropy(const Logits& logits, PatchClass label) {
  const double largest = std::ranges::max(logits);
  double sum = 0;
  for (const float logit : logits) {
    sum += std::exp(logit - largest);
  }
  return std::log(sum) + largest - logits[static_cast<int>(label)];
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
  const std::vector<Logits> logits = ClassifyPatches(weights, pixels);
  PatchScores scores;
  for (std::size_t i = 0; i < patches.size(); ++i) {
    scores.loss += CrossEntropy(logits[i], patches[i].label) / patches.size();
    ++scores.confusion(static_cast<int>(patches[i].label),
                       static_cast<int>(LikeliestClass(logits[i])));
  }
  return scores;
}

TrainedNetwork TrainNetwork(const Architecture& architecture,
                            std::span<const LabelledPatch> training,
                            std::span<const LabelledPatch> validation,
                            const TrainingOptions& options, Random random,
                            const std::function<void(const EpochReport&)>& progress) {
  if (training.empty() || validation.empty()) {
    throw InputError(
        "there are {} training and {} validation patches, but both are needed. Use more scenes.",
        training.size(), validation.size());
  }
  Weights weights = Weights::Initial(architecture, random.Fork("weights"), options.initialisation);
  std::array<Adam, 8> optimisers;
  TrainedNetwork kept;
  for (int epoch = 0; epoch < options.epochs; ++epoch) {
    const auto shuffled = ShuffledPatches(training, random.Fork("order").Fork(epoch));
    const EpochReport report{
        .epoch = epoch + 1,
        .training_loss = TrainEpoch(shuffled, options, epoch, weights, optimisers),
        .validation = ScorePatches(weights, validation)};
    if (!std::isfinite(report.validation.loss)) {
      throw InputError("training diverged in epoch {}. Lower learning_rate from {}.", report.epoch,
                       options.learning_rate);
    }
    if (epoch == 0 || report.validation.loss < kept.best.validation.loss) {
      kept = {.weights = weights, .best = report};
    }
    if (progress) {
      progress(report);
    }
  }
  return kept;
}

}  // namespace stepbench
