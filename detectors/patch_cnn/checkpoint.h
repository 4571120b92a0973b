#pragma once

#include <filesystem>
#include <optional>

#include "detectors/common/adam.h"
#include "detectors/patch_cnn/weights.h"

namespace stepbench {

// All that one epoch hands to the next.
struct TrainingState {
  Weights weights;
  std::array<Adam, 8> optimisers;  // For the kernel and the bias of each layer in turn.
  int epochs = 0;
  int collapsed_epochs = 0;  // The latest run of them.
  Weights kept;
  int kept_epoch = 0;
  double kept_loss = 0;
};

void SaveCheckpoint(const std::filesystem::path& path, const TrainingState& state);

// Nothing if there is no such file.
[[nodiscard]] std::optional<TrainingState> LoadCheckpoint(const std::filesystem::path& path);

}  // namespace stepbench
