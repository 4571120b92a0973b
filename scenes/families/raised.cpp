#include "scenes/families/raised.h"

#include "scenes/distractors.h"
#include "scenes/families/edge_options.h"
#include "scenes/surroundings.h"

namespace stepbench {
namespace {

struct RaisedOptions {
  EdgeOptions edge;
  double side_m = 0;
  bool tilted = false;  // The far edge stays flush with the ground.
};

void AddRaised(Site& site, const RaisedOptions& options, const Floors& floors,
               const Eigen::AlignedBox2d& area) {
  const auto top_at = [&](const Eigen::Vector2d& p) {
    return Eigen::Vector3d(
        p.x(), p.y(), options.edge.height_m * (options.tilted ? 1 - p.x() / options.side_m : 1));
  };
  const std::vector<double> shares = EvenLines(0, 1, 0.25 / options.side_m);
  Mesh top = LevelFace(area, 0, 0.25);
  for (Eigen::Vector3f& p : top.positions) {
    p = top_at(p.head<2>().cast<double>()).cast<float>();
  }
  site.Add(std::move(top), floors.Top(), kStepTop);

  using Box2 = Eigen::AlignedBox2d;
  const std::array corners = {Box2::TopLeft, Box2::BottomLeft, Box2::BottomRight, Box2::TopRight};
  for (int side = 0; side < 4; ++side) {
    const Eigen::Vector2d from = area.corner(corners[side]);
    const Eigen::Vector2d along = area.corner(corners[(side + 1) % 4]) - from;
    if (options.tilted && side == 2) {
      continue;
    }
    Polyline lip;
    for (const double share : shares) {
      lip.push_back(site.ToWorld(top_at(from + share * along)));
    }
    // The faces reach under the ground, which is only nearly the terrain between its vertices.
    site.Add(Sheet(EvenLines(0, options.side_m, 0.25), {-0.002, 0, options.edge.height_m},
                   [&](double along_m, double z_m) {
                     Eigen::Vector3d p = top_at(from + along_m / options.side_m * along);
                     p.z() = std::min(p.z(), z_m);
                     return p;
                   }),
             floors.riser, kRiser, /*is_hazard=*/side == 0);
    (side == 0 ? site.scene.hazard.lip : site.scene.other_lips.emplace_back()) = lip;
  }
  site.scene.hazard.height_m = options.edge.height_m;
}

Scene MakeRaised(const RaisedOptions& options, const SceneRequest& request) {
  Site site(options.edge.site, request);
  const Floors floors = ChooseFloors(site);
  LayApproach(site, floors.near).LevelTo(site.bounds().max().x(), floors.near);

  const double half_m = options.side_m / 2;
  const Eigen::AlignedBox2d area(Eigen::Vector2d(0, -half_m),
                                 Eigen::Vector2d(options.side_m, half_m));
  for (const double y : EvenLines(-half_m, half_m, 0.25)) {
    site.scene.hazard.footprint.push_back(site.ToWorld({0, y, 0}));
  }
  if (request.control) {
    site.AddMarking(area, floors.Top());
  } else {
    AddRaised(site, options, floors, area);
  }
  AddSurroundings(site, {.depth_m = options.side_m});
  return std::move(site.scene);
}

SceneGenerator ConfigureRaised(Options options, RaisedOptions raised) {
  raised.edge.Declare(options);
  options.Number("side_m", raised.side_m, {0.2, 2.2}, "Its length and width");
  return {raised.edge.Tasks(), std::bind_front(MakeRaised, raised)};
}

}  // namespace

SceneGenerator ConfigurePlatform(Options options, double distance_m) {
  return ConfigureRaised(std::move(options),
                         {.edge = {.site = {.distance_m = distance_m}}, .side_m = 1.6});
}

SceneGenerator ConfigureLiftedSlab(Options options, double distance_m) {
  return ConfigureRaised(
      std::move(options),
      {.edge = {.site = {.distance_m = distance_m, .place = "street"}, .height_m = 0.02},
       .side_m = 0.9,
       .tilted = true});
}

}  // namespace stepbench
