#pragma once

#include "scenes/family.h"

// Square steps that cross the whole scene.
namespace stepbench {

[[nodiscard]] SceneGenerator ConfigureStepUp(Options options, double distance_m);
[[nodiscard]] SceneGenerator ConfigureStepDown(Options options, double distance_m);
[[nodiscard]] SceneGenerator ConfigureStairs(Options options, double distance_m);
// The bare geometry of a step that is put into a recording, whose frames supply all the rest.
[[nodiscard]] SceneGenerator ConfigureRecordedStep(Options options, double distance_m);
[[nodiscard]] SceneGenerator ConfigureSill(Options options, double distance_m);

}  // namespace stepbench
