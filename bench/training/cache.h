#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

#include "detectors/patch_cnn/training.h"

namespace stepbench {

// Where the work that `identity` describes is kept: under $XDG_CACHE_HOME/stepbench, or else
// ~/.cache/stepbench. Versions of the simulator do not share files.
[[nodiscard]] std::filesystem::path CacheFile(std::string_view identity,
                                              std::string_view extension);

// What came of a recipe.
struct TrainingResult {
  Weights weights;
  int epoch = 0;
  double learning_rate = 0;
  bool fell_back = false;  // The network collapsed at the recipe's own rate.
  Eigen::Vector3i patches = Eigen::Vector3i::Zero();  // Of each class, in all three parts.
  PatchScores validation;
  PatchScores test;  // Empty if the recipe sets no scenes aside for it.

  [[nodiscard]] bool Tested() const { return test.confusion.sum() > 0; }
  [[nodiscard]] const PatchScores& HeldOut() const { return Tested() ? test : validation; }
};

void SaveResult(std::string_view identity, const TrainingResult& result);
[[nodiscard]] std::optional<TrainingResult> LoadResult(std::string_view identity);

}  // namespace stepbench
