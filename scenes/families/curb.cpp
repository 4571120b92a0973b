#include "scenes/families/curb.h"

#include <cmath>

#include "core/units.h"
#include "scenes/distractors.h"
#include "scenes/families/edge_options.h"
#include "scenes/surroundings.h"

namespace stepbench {
namespace {

constexpr double kStoneWidthM = 0.15;

struct CurbOptions {
  EdgeOptions edge;
  std::string profile = "square";
  bool side_on = false;
  double radius_m = 0;
};

// The face as moves (across, up) in the order in which they are met.
std::vector<Eigen::Vector2d> CurbFace(const std::string& profile, double rise_m) {
  const double height_m = std::abs(rise_m);
  const double cut_m = profile == "square" ? 0 : std::min(height_m, 0.04);
  std::vector<Eigen::Vector2d> moves = {{0, height_m - cut_m}};
  const int facets = profile == "rounded" ? 5 : 1;
  for (int i = 0; i < facets; ++i) {
    const double from = i * kPi / 2 / facets;
    const double to = (i + 1) * kPi / 2 / facets;
    moves.emplace_back(cut_m * (std::cos(from) - std::cos(to)),
                       cut_m * (std::sin(to) - std::sin(from)));
  }
  if (rise_m < 0) {
    std::ranges::reverse(moves);
    for (Eigen::Vector2d& move : moves) {
      move.y() = -move.y();
    }
  }
  return moves;
}

Scene MakeCurb(const CurbOptions& options, const SceneRequest& request) {
  SiteOptions placed = options.edge.site;
  if (options.side_on) {
    const double side = request.random.Fork("side").Sign();
    placed.edge_angle_deg += 90 * side;
    placed.edge_angle_spread_deg /= 5;
    placed.offset_m = 0.2 * placed.distance_m * side;
  }
  Site site(placed, request);
  const Floors floors = ChooseFloors(site);
  Random random = site.Stream("curb");
  const Material road = FloorMaterial(site, Pattern::kAsphalt, random);
  const Material walk =
      FloorMaterial(site, random.Pick({Pattern::kPavers, Pattern::kConcrete}), random);
  const Material& stone = floors.stripe_m > 0 ? floors.stripe : floors.riser;
  const bool up = options.edge.Up();

  GroundProfile ground = LayApproach(site, up ? road : walk, up ? 0 : -kStoneWidthM,
                                     {.bend_radius_m = options.radius_m});
  ground.LevelTo(0, stone);
  ground.Step(CurbFace(options.profile, options.edge.Rise(request)), floors.riser,
              /*is_hazard=*/true);
  if (up) {
    ground.LevelTo(kStoneWidthM, stone);
  }
  ground.LevelTo(site.bounds().max().x(), up ? walk : road);
  site.Note("floor_beyond", {(up ? walk : road).name});
  AddSurroundings(site, {.depth_m = kStoneWidthM + (options.radius_m > 0 ? kDeepestBendM : 0),
                         .far_level_m = ground.z_m()});
  return std::move(site.scene);
}

}  // namespace

SceneGenerator ConfigureCurb(Options options, double distance_m) {
  CurbOptions curb{
      .edge = {.site = {.distance_m = distance_m, .place = "street"}, .height_m = 0.12}};
  curb.edge.Declare(options);
  curb.edge.DeclareDirection(options);
  options.Choice("profile", curb.profile, {"square", "bevelled", "rounded"},
                 "Shape of the top 4 cm of its face");
  options.Flag("side_on", curb.side_on,
               "It runs beside the way, a fifth of distance_m to the left or right");
  options.Number("radius_m", curb.radius_m, {0, 100},
                 "It curves away as at a corner; 0 is straight");
  if (curb.radius_m > 0 && curb.radius_m < 1) {
    options.Refuse("radius_m", "must be 0, for straight, or at least 1.");
  }
  return {curb.edge.Tasks(), std::bind_front(MakeCurb, curb)};
}

}  // namespace stepbench
