#pragma once

#include <optional>
#include <string>

#include "bench/observer.h"
#include "bench/suite/suite.h"
#include "detectors/ground_mask/mask_network.h"

namespace stepbench {

// Whether the recipe says `network = "ground-mask"`, or names a network that must be refused.
[[nodiscard]] bool IsMaskRecipe(const std::string& name_or_path);

struct TrainedMask {
  MaskWeights weights;
  std::string report;  // How they do on held-out scenes.
};

// All that decides the weights of the ground mask.
class MaskRecipe {
 public:
  MaskRecipe(const std::string& name_or_path, const Settings& overrides);

  // Simulates scenes on the training streams, trains, and scores on further scenes.
  [[nodiscard]] TrainedMask Train(Observer& observer) const;

 private:
  std::optional<Suite> suite_;
  std::uint64_t seed_ = 1;
  int scenes_ = 2000;
  int held_out_scenes_ = 120;
  MaskTraining training_;
  std::string toml_;
};

}  // namespace stepbench
