#include "scenes/family.h"

#include "scenes/families/step.h"

namespace stepbench {

std::span<const SceneFamily> SceneFamilies() {
  static constexpr std::array kFamilies = {
      SceneFamily{"step-up", "One straight step up", ConfigureStepUp},
      SceneFamily{"step-down", "One straight drop", ConfigureStepDown},
  };
  return kFamilies;
}

SceneGenerator ConfigureScene(Options options, double distance_m) {
  const SceneFamily& family = options.Entry("family", "step-up", SceneFamilies(), "Kind of scene");
  return family.configure(options, distance_m);
}

}  // namespace stepbench
