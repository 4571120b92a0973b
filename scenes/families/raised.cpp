#include "scenes/families/raised.h"

#include "scenes/distractors.h"
#include "scenes/families/edge_options.h"
#include "scenes/rough/paving.h"
#include "scenes/rough/relief.h"
#include "scenes/surroundings.h"

namespace stepbench {
namespace {

struct RaisedOptions {
  EdgeOptions edge;
  double side_m = 0;
  bool tilted = false;
};

Scene MakeRaised(const RaisedOptions& options, const SceneRequest& request) {
  Site site(options.edge.site, request);
  const Floors floors = ChooseFloors(site);
  const double half_m = options.side_m / 2;
  const Slab slab{{Eigen::Vector2d(0, -half_m), Eigen::Vector2d(options.side_m, half_m)},
                  options.edge.height_m,
                  options.tilted,
                  0.002 - (floors.near.relief ? floors.near.relief->low_m() - 0.003 : 0)};
  site.clearings.push_back(slab.area);
  LayApproach(site, floors.near).LevelTo(site.bounds().max().x(), floors.near);
  site.scene.hazard.footprint = slab.Foot(site);
  if (request.control) {
    site.AddMarking(slab.area, floors.Top());
  } else {
    slab.AddTo(site, floors);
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

Polyline Slab::Foot(const Site& site) const {
  Polyline foot;
  for (const double y : EvenLines(area.min().y(), area.max().y(), 0.25)) {
    foot.push_back(site.ToWorld({0, y, 0}));
  }
  return foot;
}

void Slab::AddTo(Site& site, const Floors& floors) const {
  const auto top_at = [&](const Eigen::Vector2d& p) {
    return Eigen::Vector3d(p.x(), p.y(), height_m * (tilted ? 1 - p.x() / area.max().x() : 1));
  };
  if (floors.Top().relief) {
    Pave(site, {area, [&](double x, double y) { return top_at({x, y}); }}, floors.Top(), kStepTop);
  } else {
    Mesh top = LevelFace(area, 0, 0.25);
    for (Eigen::Vector3f& p : top.positions) {
      p = top_at(p.head<2>().cast<double>()).cast<float>();
    }
    site.Add(std::move(top), floors.Top(), kStepTop);
  }

  using Box2 = Eigen::AlignedBox2d;
  const std::array corners = {Box2::TopLeft, Box2::BottomLeft, Box2::BottomRight, Box2::TopRight};
  for (int side = 0; side < 4; ++side) {
    if (tilted && side == 2) {
      continue;
    }
    const Eigen::Vector2d from = area.corner(corners[side]);
    const Eigen::Vector2d along = area.corner(corners[(side + 1) % 4]) - from;
    const std::vector<double> lengths_m = EvenLines(0, along.norm(), 0.25);
    const auto point = [&](double along_m, double z_m) {
      Eigen::Vector3d p = top_at(from + along_m / along.norm() * along);
      p.z() = std::min(p.z(), z_m);
      return p;
    };
    site.Add(Sheet(lengths_m, {-buried_m, 0, height_m}, point), floors.riser, kRiser,
             /*is_hazard=*/side == 0);
    Polyline& lip = side == 0 ? site.scene.hazard.lip : site.scene.other_lips.emplace_back();
    for (const double along_m : lengths_m) {
      lip.push_back(site.ToWorld(point(along_m, height_m)));
    }
  }
  site.scene.hazard.height_m = height_m;
}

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
