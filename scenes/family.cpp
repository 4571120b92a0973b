#include "scenes/family.h"

#include "scenes/families/curb.h"
#include "scenes/families/drive.h"
#include "scenes/families/floor_change.h"
#include "scenes/families/mesh.h"
#include "scenes/families/obstacle.h"
#include "scenes/families/raised.h"
#include "scenes/families/step.h"
#include "scenes/site.h"

namespace stepbench {

std::span<const SceneFamily> SceneFamilies() {
  static constexpr std::array kFamilies = {
      SceneFamily{"step-up", "One straight step up", ConfigureStepUp},
      SceneFamily{"step-down", "One straight drop", ConfigureStepDown},
      SceneFamily{"curb", "Up or down; square, bevelled or rounded; straight, curved or side-on",
                  ConfigureCurb},
      SceneFamily{"sill", "A door sill: up, across and down again", ConfigureSill},
      SceneFamily{"stairs", "A flight, up or down", ConfigureStairs},
      SceneFamily{"platform", "A raised square", ConfigurePlatform},
      SceneFamily{"lifted-slab", "A paving slab whose near edge has risen", ConfigureLiftedSlab},
      SceneFamily{"obstacle",
                  "The IPM paper's ten household obstacles; socks, cables, toys and shoes",
                  ConfigureObstacle},
      SceneFamily{"floor-change", "The IPM paper's four floors that change and hold no obstacle",
                  ConfigureFloorChange},
      SceneFamily{"drive", "A long way past look-alikes and no hazard, for false stops per 100 m",
                  ConfigureDrive},
      SceneFamily{"mesh", "Your own mesh, as an obstacle or as the whole world", ConfigureMesh},
      SceneFamily{kRecordingFamily, "A step put into your own recording of a plain floor",
                  ConfigureRecordedStep},
  };
  return kFamilies;
}

SceneGenerator ConfigureScene(Options options, double distance_m) {
  const SceneFamily& family = options.Entry("family", "step-up", SceneFamilies(), "Kind of scene");
  SceneGenerator generator = family.configure(options, distance_m);
  const double start_m = options.Declared("distance_m").Number().value();
  const double spread = options.Declared("variation") == Value{true} ? kDistanceSpread : 0;
  generator.start_m = {(1 - spread) * start_m, (1 + spread) * start_m};
  return generator;
}

}  // namespace stepbench
