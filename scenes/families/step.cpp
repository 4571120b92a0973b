#include "scenes/families/step.h"

#include "scenes/ground.h"
#include "scenes/surroundings.h"

namespace stepbench {
namespace {

Scene MakeStep(const SiteOptions& options, double rise_m, const SceneRequest& request) {
  Site site(options, request);
  const Floors floors = ChooseFloors(site);
  Hazard& hazard = site.scene.hazard;

  GroundProfile ground(site);
  ground.LevelTo(0, floors.near);
  hazard.footprint = ground.Edge();
  if (!request.control) {
    ground.LineTo(0, rise_m, floors.riser, kRiser, /*is_hazard=*/true);
    hazard.lip = rise_m > 0 ? ground.Edge() : hazard.footprint;
    hazard.height_m = rise_m;
  }
  ground.LevelTo(floors.stripe_m, floors.stripe);
  ground.LevelTo(site.bounds().max().x(), floors.far);

  AddSurroundings(site, {.far_level_m = ground.z_m()});
  return std::move(site.scene);
}

SceneGenerator ConfigureStep(Options options, double distance_m, double direction) {
  double height_m = 0.06;
  options.Number("height_m", height_m, {0.002, 0.5}, "Height of the step");
  SiteOptions site{.distance_m = distance_m};
  site.Declare(options);
  return {.tasks = direction > 0 ? std::vector{Task::kStepEdge, Task::kObstacle}
                                 : std::vector{Task::kStepEdge},
          .make = std::bind_front(MakeStep, site, direction * height_m)};
}

}  // namespace

SceneGenerator ConfigureStepUp(Options options, double distance_m) {
  return ConfigureStep(std::move(options), distance_m, 1);
}

SceneGenerator ConfigureStepDown(Options options, double distance_m) {
  return ConfigureStep(std::move(options), distance_m, -1);
}

}  // namespace stepbench
