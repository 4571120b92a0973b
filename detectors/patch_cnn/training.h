#pragma once

#include <functional>
#include <span>

#include <Eigen/Core>

#include "core/options.h"
#include "detectors/patch_cnn/network.h"

namespace stepbench {

// The paper's are 100 epochs at a constant 0.01, from its own initialisation.
struct TrainingOptions {
  int epochs = 20;
  int batch = 100;
  double learning_rate = 0.001;
  double weight_decay = 0.001;
  bool cosine_decay = true;
  Initialisation initialisation = Initialisation::kHe;

  void Declare(Options options);
};

struct PatchScores {
  double loss = 0;                                      // Mean cross-entropy.
  Eigen::Matrix3i confusion = Eigen::Matrix3i::Zero();  // (true class, likeliest class)

  [[nodiscard]] double Accuracy() const { return 1.0 * confusion.trace() / confusion.sum(); }
};

[[nodiscard]] PatchScores ScorePatches(const Weights& weights,
                                       std::span<const LabelledPatch> patches);

struct EpochReport {
  int epoch = 0;  // From 1.
  double training_loss = 0;
  PatchScores validation;
};

struct TrainedNetwork {
  Weights weights;  // Those of the epoch with the least validation loss. The recipe is left empty.
  EpochReport best;
};

// The same arguments give the same bits at any thread count.
[[nodiscard]] TrainedNetwork TrainNetwork(
    const Architecture& architecture, std::span<const LabelledPatch> training,
    std::span<const LabelledPatch> validation, const TrainingOptions& options, Random random,
    const std::function<void(const EpochReport&)>& progress = {});

}  // namespace stepbench
