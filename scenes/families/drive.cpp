#include "scenes/families/drive.h"

#include "scenes/distractors.h"
#include "scenes/surroundings.h"

namespace stepbench {
namespace {

// The site's origin is the end of the drive. The floor changes half way.
Scene MakeDrive(const SiteOptions& options, double spacing_m, const SceneRequest& request) {
  Site site(options, request);
  const Floors floors = ChooseFloors(site);
  GroundProfile ground = LayDrive(site, floors, spacing_m);
  site.scene.hazard.footprint = ground.Edge();
  ground.LevelTo(site.bounds().max().x(), floors.far);
  AddSurroundings(site, {});
  return std::move(site.scene);
}

}  // namespace

SceneGenerator ConfigureDrive(Options options, double distance_m) {
  SiteOptions site{.distance_m = 10, .edge_angle_spread_deg = 0, .long_way = true};
  site.Declare(options);
  // As far apart as the rig's usual approach is long, so that they suit every rig.
  double spacing_m = distance_m;
  options.Number("spacing_m", spacing_m, {0.5, 20}, "From one look-alike to the next");
  return {.tasks = {Task::kStepEdge, Task::kObstacle},
          .make = std::bind_front(MakeDrive, site, spacing_m),
          .has_hazard = false,
          .is_drive = true};
}

}  // namespace stepbench
