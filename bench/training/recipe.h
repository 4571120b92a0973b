#pragma once

#include <string>
#include <vector>

#include "bench/progress.h"
#include "bench/suite.h"
#include "core/resource.h"
#include "detectors/patch_cnn/training.h"

namespace stepbench {

// The files of bench/training/recipes/.
[[nodiscard]] std::vector<Resource> BuiltInRecipes();

// All that decides a network's weights.
class Recipe {
 public:
  Recipe(const std::string& name_or_path, const Settings& overrides);

  // Simulates scenes on the training streams, cuts patches from them and trains.
  [[nodiscard]] TrainedNetwork Train(const Console& console) const;

 private:
  std::optional<Suite> suite_;
  std::uint64_t seed_ = 1;
  int scenes_ = 600;
  Architecture architecture_;
  TrainingOptions training_;
  std::string toml_;
};

}  // namespace stepbench
