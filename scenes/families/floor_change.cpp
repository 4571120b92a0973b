#include "scenes/families/floor_change.h"

#include "scenes/distractors.h"
#include "scenes/palette.h"
#include "scenes/surroundings.h"

namespace stepbench {
namespace {

Scene MakeFloorChange(const SiteOptions& options, const std::string& change,
                      const SceneRequest& request) {
  Site site(options, request);
  Random random = site.Stream("floor change");
  Material near = FloorMaterial(site, Pattern::kMarble, random);
  Material far = FloorMaterial(site, Pattern::kWood, random);
  if (change == "laminate-to-marble") {
    std::swap(near, far);
  } else if (change == "grey-to-pink-carpet") {
    near = far = FloorMaterial(site, Pattern::kCarpet, random);
    near.colour = Rgb::Constant(static_cast<float>(random.Uniform(0.13, 0.2)));
    far.colour = static_cast<float>(random.Uniform(0.85, 1.1)) * Rgb(0.58F, 0.27F, 0.31F);
  } else if (change == "black-sheet") {
    near = far = ChooseFloors(site).near;
  }

  GroundProfile ground = LayApproach(site, near);
  site.scene.hazard.footprint = ground.Edge();
  if (change == "black-sheet") {  // A4.
    site.AddMarking({Eigen::Vector2d(0, -0.1485), Eigen::Vector2d(0.21, 0.1485)},
                    Painted(Rgb::Constant(0.025F)));
  }
  ground.LevelTo(site.bounds().max().x(), far);
  AddSurroundings(site, {.depth_m = 0.8});
  return std::move(site.scene);
}

}  // namespace

SceneGenerator ConfigureFloorChange(Options options, double distance_m) {
  std::string change = "marble-to-laminate";
  options.Choice("change", change,
                 {"marble-to-laminate", "laminate-to-marble", "grey-to-pink-carpet", "black-sheet"},
                 "What the floor does");
  SiteOptions site{.distance_m = distance_m, .place = "room", .distractor = "none"};
  site.Declare(options);
  return {.tasks = {Task::kStepEdge, Task::kObstacle},
          .make = std::bind_front(MakeFloorChange, site, change),
          .has_hazard = false};
}

}  // namespace stepbench
