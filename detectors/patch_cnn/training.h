#pragma once

#include <filesystem>
#include <functional>
#include <span>

#include <Eigen/Core>

#include "core/config/options.h"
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

// Means over the three classes. A class that is never answered counts as 0, as in the paper.
struct MacroScores {
  double precision = 0;
  double recall = 0;
  double f1 = 0;
};

struct PatchScores {
  double loss = 0;                                      // Mean cross-entropy.
  Eigen::Matrix3i confusion = Eigen::Matrix3i::Zero();  // (true class, likeliest class)

  [[nodiscard]] double Accuracy() const { return 1.0 * confusion.trace() / confusion.sum(); }
  [[nodiscard]] MacroScores Macro() const;

  // Whether some class was recognised in under a tenth of its patches.
  [[nodiscard]] bool Collapsed() const;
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
  int epoch = 0;
  PatchScores validation;
  bool collapsed = false;  // In the kept epoch, or for good after it.
};

// The same arguments give the same bits at any thread count. A network that has collapsed stops
// early. If a `checkpoint` file is named, each epoch is saved there, and training goes on from it.
[[nodiscard]] TrainedNetwork TrainNetwork(
    const Architecture& architecture, std::span<const LabelledPatch> training,
    std::span<const LabelledPatch> validation, const TrainingOptions& options, Random random,
    const std::function<void(const EpochReport&)>& progress = {},
    const std::filesystem::path& checkpoint = {});

}  // namespace stepbench
