#include "scenes/families/step.h"

#include "scenes/distractors.h"
#include "scenes/families/edge_options.h"
#include "scenes/surroundings.h"

namespace stepbench {
namespace {

struct Flight {
  int steps = 1;
  double tread_m = 0.28;
};

// The first step is the hazard.
Scene MakeFlight(const EdgeOptions& options, const Flight& flight, const SceneRequest& request) {
  Site site(options.site, request);
  const Floors floors = ChooseFloors(site);
  GroundProfile ground = LayApproach(site, floors.near);
  for (int step = 0; step < flight.steps; ++step) {
    ground.LevelTo(step * flight.tread_m, floors.far);
    ground.Step({{0, options.Rise(request)}}, floors.riser, /*is_hazard=*/step == 0);
    ground.LevelTo(ground.x_m() + floors.stripe_m, floors.stripe);
  }
  const HazardExtent extent{
      .depth_m = ground.x_m(), .far_level_m = ground.z_m(), .headroom_m = 0.2 * (flight.steps - 1)};
  ground.LevelTo(site.bounds().max().x(), floors.far);
  site.Note("floor_beyond", {floors.far.name});
  AddSurroundings(site, extent);
  return std::move(site.scene);
}

Scene MakeSill(const EdgeOptions& options, double width_m, const SceneRequest& request) {
  Site site(options.site, request);
  const Floors floors = ChooseFloors(site);
  GroundProfile ground = LayApproach(site, floors.near);
  ground.Step({{0, options.Rise(request)}}, floors.riser, /*is_hazard=*/true);
  ground.LevelTo(width_m, floors.riser);
  ground.Step({{0, -options.Rise(request)}}, floors.riser, /*is_hazard=*/false);
  ground.LevelTo(site.bounds().max().x(), floors.far);
  site.Note("floor_beyond", {floors.far.name});
  AddSurroundings(site, {.depth_m = width_m});
  return std::move(site.scene);
}

SceneGenerator ConfigureStep(const Options& options, EdgeOptions edge) {
  edge.Declare(options);
  return {edge.Tasks(), std::bind_front(MakeFlight, edge, Flight())};
}

}  // namespace

SceneGenerator ConfigureStepUp(Options options, double distance_m) {
  return ConfigureStep(options, {.site = {.distance_m = distance_m}});
}

SceneGenerator ConfigureStepDown(Options options, double distance_m) {
  return ConfigureStep(options, {.site = {.distance_m = distance_m}, .direction = "down"});
}

SceneGenerator ConfigureStairs(Options options, double distance_m) {
  EdgeOptions edge{.site = {.distance_m = distance_m}, .height_m = 0.17};
  edge.Declare(options);
  edge.DeclareDirection(options);
  Flight flight{.steps = 4};
  options.Integer("steps", flight.steps, {2, 7}, "Each has the height; the first is the hazard");
  options.Number("tread_m", flight.tread_m, {0.15, 0.35}, "Depth of a tread");
  return {edge.Tasks(), std::bind_front(MakeFlight, edge, flight)};
}

SceneGenerator ConfigureRecordedStep(Options options, double distance_m) {
  EdgeOptions edge{.site = {.distance_m = distance_m,
                            .place = "open",
                            .distractor = "none",
                            .slope_deg = 0,
                            .swell_m = 0}};
  edge.DeclareHeight(options);
  edge.DeclareDirection(options);
  edge.site.DeclarePlacement(options);
  const auto make = [=](const SceneRequest& request) {
    Scene scene = MakeFlight(edge, Flight(), request);
    std::erase_if(scene.drawn, [](const auto& note) { return note.first != "edge_angle_deg"; });
    return scene;
  };
  return {edge.Tasks(), make};
}

SceneGenerator ConfigureSill(Options options, double distance_m) {
  EdgeOptions edge{.site = {.distance_m = distance_m, .place = "room"}, .height_m = 0.02};
  edge.Declare(options);
  double width_m = 0.1;
  options.Number("width_m", width_m, {0.01, 1}, "From its near edge to its far one");
  return {edge.Tasks(), std::bind_front(MakeSill, edge, width_m)};
}

}  // namespace stepbench
