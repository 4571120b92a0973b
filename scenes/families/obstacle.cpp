#include "scenes/families/obstacle.h"

#include "scenes/families/household.h"
#include "scenes/families/object_scene.h"

namespace stepbench {
namespace {

void AddHouseholdObstacle(const HouseholdObstacle& kind, double height_m, Site& site) {
  Random random = site.Stream("obstacle");
  const Prop prop = kind.make(random);
  const Eigen::AlignedBox3d bounds = prop.Bounds();
  const double scale = height_m > 0 ? height_m / bounds.max().z() : 1;
  const double aside_m = site.options().variation ? random.Spread(0.05) : 0;
  const Eigen::Affine3d site_from_prop =
      Eigen::Translation3d(-scale * bounds.min().x(), aside_m, 0) * Eigen::Scaling(scale);
  for (const Prop::Part& part : prop.parts) {
    site.Add(part.mesh.Transformed(site_from_prop), part.material, kObstacle, /*is_hazard=*/true);
  }
  site.scene.hazard.height_m = scale * bounds.max().z();
}

}  // namespace

SceneGenerator ConfigureObstacle(Options options, double distance_m) {
  std::vector<std::string_view> names = {"each"};
  std::ranges::transform(HouseholdObstacles(), std::back_inserter(names), &HouseholdObstacle::name);
  std::string name = "each";
  options.Choice("obstacle", name, names, "What is in the way; `each` takes them in turn");
  double height_m = 0;
  options.Number("height_m", height_m, {0, 1.5}, "Scales it to this height; 0 keeps its own size");
  SiteOptions site{.distance_m = distance_m, .place = "room", .distractor = "none"};
  site.Declare(options);
  const auto make = [=](const SceneRequest& request) {
    const std::span<const HouseholdObstacle> kinds = HouseholdObstacles();
    const HouseholdObstacle& kind = name == "each"
                                        ? kinds[request.trial % kinds.size()]
                                        : *std::ranges::find(kinds, name, &HouseholdObstacle::name);
    return MakeObjectScene(site, request, std::bind_front(AddHouseholdObstacle, kind, height_m));
  };
  return {.tasks = {Task::kObstacle}, .make = make, .hazard_kind_key = "scene.obstacle"};
}

}  // namespace stepbench
