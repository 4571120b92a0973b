#pragma once

#include <optional>
#include <string>
#include <vector>

#include "bench/observer.h"
#include "bench/training/cache.h"
#include "bench/training/patch_set.h"
#include "core/resource.h"

namespace stepbench {

// The files of bench/training/recipes/.
[[nodiscard]] std::vector<Resource> BuiltInRecipes();

// A line for each option, with its value.
[[nodiscard]] std::string DeclaredToml(const Options& options);

// All that decides a network's weights.
class Recipe {
 public:
  Recipe(const std::string& name_or_path, const Settings& overrides);

  // From a name or a path and then any overrides, such as "paper variant=3".
  [[nodiscard]] static Recipe FromLine(std::string line);

  [[nodiscard]] const Architecture& architecture() const { return architecture_; }

  [[nodiscard]] std::optional<TrainingResult> Cached() const { return LoadResult(identity_); }

  // Mines patches and trains, or as much of that as the cache lacks.
  [[nodiscard]] TrainingResult Train(Observer& observer) const;

 private:
  void DeclarePatches(Options options);
  void DeclareNetwork(Options options);
  [[nodiscard]] PatchSet HardNegativePatches(Observer& observer) const;
  [[nodiscard]] PatchSet MasterPatches(Observer& observer) const;

  std::filesystem::path folder_;
  std::string suite_ = "training";
  std::uint64_t seed_ = 1;
  int scenes_ = 600;
  std::string method_ = "hard-negatives";
  PaperMining mining_;
  RealFrames frames_;

  std::array<int, 3> split_ = {7, 1, 0};
  Architecture architecture_;
  TrainingOptions training_;
  std::uint64_t training_seed_ = 0;
  double fallback_rate_ = 0.001;

  std::string toml_;
  std::string patches_identity_;
  std::string identity_;
};

// patch-cnn with one more option, `recipe`, which takes its weights from the cache.
[[nodiscard]] DetectorFactory ConfigurePatchCnnWithRecipe(Options options);

}  // namespace stepbench
