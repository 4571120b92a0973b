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
  prop.AddTo(site, site_from_prop, kObstacle, /*is_hazard=*/true);
  site.Note("obstacle", {std::string(kind.name)});
  site.scene.hazard.height_m = scale * bounds.max().z();
}

}  // namespace

SceneGenerator ConfigureObstacle(Options options, double distance_m) {
  std::vector<std::string_view> names = {"each", "small"};
  std::ranges::transform(HouseholdObstacles(), std::back_inserter(names), &HouseholdObstacle::name);
  std::string name = "each";
  options.Choice(
      "obstacle", name, names,
      "What is in the way; `each` takes the IPM paper's ten in turn, and `small` the rest");
  double height_m = 0;
  options.Number("height_m", height_m, {0, 1.5}, "Scales it to this height; 0 keeps its own size");
  SiteOptions site{.distance_m = distance_m, .place = "room", .distractor = "none"};
  site.Declare(options);
  const auto make = [=](const SceneRequest& request) {
    const std::span<const HouseholdObstacle> all = HouseholdObstacles();
    const auto in_turn = name == "each" ? all.first(kPaperObstacles) : all.subspan(kPaperObstacles);
    const auto named = std::ranges::find(all, name, &HouseholdObstacle::name);
    const HouseholdObstacle& kind =
        named != all.end() ? *named : in_turn[request.trial % in_turn.size()];
    return MakeObjectScene(site, request, std::bind_front(AddHouseholdObstacle, kind, height_m));
  };
  return {.tasks = {Task::kObstacle}, .make = make, .hazard_kind_key = "scene.obstacle"};
}

}  // namespace stepbench
