#include "scenes/site.h"

#include "core/units.h"
#include "scenes/distractors.h"
#include "scenes/ground.h"
#include "scenes/rough/paving.h"

namespace stepbench {
namespace {

Terrain RandomTerrain(const SiteOptions& options, bool indoors, Random random) {
  const auto heading = [&] {
    return Eigen::Vector2d(Eigen::Rotation2Dd(random.Spread(kPi)) * Eigen::Vector2d::UnitX());
  };
  const double roughness = indoors ? 0.2 : 1;
  Terrain terrain;
  terrain.slope = heading();
  terrain.slope *= std::tan(Radians(random.Uniform(0, roughness * options.slope_deg)));
  terrain.wave_rad_per_m = heading();
  terrain.wave_rad_per_m *= 2 * kPi / random.Uniform(8, 14);
  terrain.swell_m = random.Uniform(0, roughness * options.swell_m);
  terrain.phase_rad = random.Spread(kPi);
  return terrain;
}

// Where the place is left to chance, it suits the light that was asked for.
bool IsIndoors(const SiteOptions& options, bool by_chance) {
  if (options.place != "any") {
    return options.place == "room" || options.place == "corridor" || options.place == "indoors";
  }
  if (options.light != "any" && options.light != "night") {
    return options.light == "indoor";
  }
  return by_chance;
}

std::string ChoosePlace(const SiteOptions& options, bool indoors, Random random) {
  if (!options.Furnished()) {
    return options.own_world ? "model" : "open";
  }
  if (options.place != "any" && !options.place.ends_with("doors")) {
    return options.place;
  }
  if (options.Field() && random.Chance(0.3)) {
    return indoors ? "corridor" : "park";
  }
  return indoors ? "room" : "street";
}

std::string ChooseLight(const SiteOptions& options, bool under_roof, Random random) {
  const char* usual = under_roof ? "indoor" : "day";
  if (options.light != "any") {
    return options.light;
  }
  return options.Field() ? random.Pick({usual, usual, "sun", "dusk", "night"}) : usual;
}

double ChooseWetness(const SiteOptions& options, bool indoors, Random random) {
  if (options.wet_share == 1) {
    return options.wetness;
  }
  const bool wet = options.variation && random.Chance(options.wet_share * (indoors ? 0.25 : 1));
  return wet ? std::round(100 * random.Uniform(0.3, 1) * options.wetness) / 100 : 0;
}

Eigen::AlignedBox2d RandomBounds(const Eigen::Vector2d& camera, std::string_view place,
                                 Random random) {
  Eigen::AlignedBox2d bounds(camera);
  bounds.extend(Eigen::Vector2d::Zero());
  if (place == "corridor") {
    bounds.min() -= Eigen::Vector2d{1.5, random.Uniform(1.1, 1.3)};
    bounds.max() += Eigen::Vector2d{random.Uniform(6, 14), random.Uniform(1.1, 1.3)};
  } else if (place == "room") {
    bounds.min() -= Eigen::Vector2d{1.5, random.Uniform(1.6, 3.2)};
    bounds.max() += Eigen::Vector2d{random.Uniform(2.4, 5), random.Uniform(1.6, 3.2)};
  } else {
    bounds.min() -= Eigen::Vector2d{6, 30};
    bounds.max() += Eigen::Vector2d{random.Uniform(3.5, 12), 30};
  }
  return bounds;
}

}  // namespace

void SiteOptions::DeclarePlacement(Options options) {
  options.Number("distance_m", distance_m, {0.1, 20}, "From the first camera to the hazard");
  options.Flag("variation", variation,
               "False gives level ground, the exact distance, angle and pose, and nothing else");
  options.Number("offset_m", offset_m, {-distance_m, distance_m},
                 "How far the hazard's middle lies to the left");
  options.Number("edge_angle_deg", edge_angle_deg, {-60, 60},
                 "Turn of the edge from square on, anticlockwise");
  options.Number("edge_angle_spread_deg", edge_angle_spread_deg, {0, 30},
                 "Trials turn it by up to this much more, either way");
}

void SiteOptions::Declare(Options options) {
  DeclarePlacement(options);
  options.Choice("mix", mix, {"clean", "field"},
                 "What `any` draws from: smooth, dry and well lit, or all that there is");
  if (const Setting* named = options.Peek("floor"); named && IsOutdoorFloor(named->value.Text())) {
    place = "outdoors";
  }
  options.Choice("place", place,
                 {"any", "indoors", "outdoors", "room", "corridor", "street", "park", "open"},
                 "What surrounds the hazard");
  options.Choice("light", light, {"any", "day", "sun", "dusk", "night", "indoor"},
                 "`sun` is low and glaring, and at `night` the robot lights its own way");
  if (mix == "field" && !options.Given("wetness")) {
    wetness = 1;
    wet_share = 0.45;
  }
  options.Number("wetness", wetness, {0, 1}, "From dry to streaming: darker, and more of a mirror");
  options.Number("wet_share", wet_share, {0, 1},
                 "Under 1, only this share of streets is wet, by up to `wetness`, and fewer rooms");
  options.Choice("distractor", distractor, DistractorNames(),
                 "A look-alike on the way; `any` gives half the trials one");
  options.Number("slope_deg", slope_deg, {0, 10}, "Steepest ground; a fifth of it in a room");
  options.Number("swell_m", swell_m, {0, 0.2},
                 "Highest rise of a wave in the ground 8 to 14 m long; a fifth of it in a room");
  options.Choice("floor", floor, FloorNames(), "What the floor is made of");
  own_floors.Declare(options);
  options.Number("floor_contrast", floor_contrast, {0, 4},
                 "Strength of the floor's texture, where 1 is natural");
  options.Number("floor_gloss", floor_gloss, {0, 1},
                 "Strength of reflections, where 1 is polished");
  polished_share = mix == "field" && !options.Given("floor_gloss") ? 0.6 : 0;
  options.Number("polished_share", polished_share, {0, 1},
                 "Share of hard indoor floors that draw a gloss of their own");
  options.Number("floor_roughness", floor_roughness, {0.002, 0.3}, "How blurred they are");
  options.Number("riser_texture_grey", riser_texture_grey, {0, 30},
                 "Deviation of a riser's texture in grey levels, under average light");
}

Site::Site(const SiteOptions& options, const SceneRequest& request)
    : options_(options), request_(request) {
  Random random = Stream("site");
  indoors_ = IsIndoors(options, random.Chance(0.5));
  place_ = ChoosePlace(options, indoors_, Stream("place"));
  light_ = ChooseLight(options, indoors_ && options.Furnished(), Stream("light"));
  wetness_ = ChooseWetness(options, indoors_, Stream("wetness"));

  const double varied = options.variation ? 1 : 0;
  const double distance_m = options.distance_m * (1 + varied * random.Spread(kDistanceSpread));
  const double angle_deg = options.edge_angle_deg + request.approach_angle_deg +
                           varied * random.Spread(options.edge_angle_spread_deg);
  world_from_site_ =
      Eigen::Translation2d(distance_m, options.offset_m) * Eigen::Rotation2Dd(Radians(angle_deg));
  // Turns may add up to so much that the camera would start beyond the edge.
  while (camera().x() > -0.05 * distance_m) {
    world_from_site_.rotate(Radians(world_from_site_(1, 0) > 0 ? -1 : 1));
  }
  scene.hazard.distance_m = distance_m;
  scene.varied = options.variation;
  texture_shift_ = Eigen::Vector2d{random.Uniform(), random.Uniform()}.cast<float>();

  bounds_ = {Eigen::Vector2d::Constant(-40), Eigen::Vector2d::Constant(40)};
  if (options.Furnished()) {
    bounds_ = RandomBounds(camera(), place_, Stream("bounds"));
  }
  if (options.variation) {
    scene.terrain = RandomTerrain(options, indoors_, Stream("terrain"));
  }
  Note("place", {place_});
  Note("light", {light_});
  Note("wetness", {wetness_});
  const double edge_deg = Degrees(Eigen::Rotation2Dd(world_from_site_.linear()).angle());
  Note("edge_angle_deg", {std::round(10 * edge_deg) / 10 + 0.0});
}

void Site::Note(std::string what, Value value) {
  scene.drawn.emplace_back(std::move(what), std::move(value));
}

Eigen::Vector3d Site::ToWorld(const Eigen::Vector3d& p_in_site) const {
  const Eigen::Vector2d p = world_from_site_ * p_in_site.head<2>();
  return {p.x(), p.y(), p_in_site.z() + scene.terrain.Height(p)};
}

Polyline Site::ToWorld(Polyline line_in_site) const {
  for (Eigen::Vector3d& point : line_in_site) {
    point = ToWorld(point);
  }
  return line_in_site;
}

void Site::Add(Mesh mesh, const Material& material, Label label, bool is_hazard) {
  for (Eigen::Vector3f& position : mesh.positions) {
    position = ToWorld(Eigen::Vector3d(position.cast<double>())).cast<float>();
  }
  if (material.texture) {
    // Walls are not shifted up or down, so that their windows stay above the ground.
    const Eigen::Vector2f shift(texture_shift_.x(), label == kBackdrop ? 0 : texture_shift_.y());
    for (Eigen::Vector2f& uv : mesh.uvs) {
      uv = uv / material.texture->size_m + shift;
    }
  }
  mesh.ComputeNormals();
  const auto shared = std::make_shared<const Mesh>(std::move(mesh));
  Add({shared, material, label, is_hazard});
}

void Site::Add(Object object) {
  object.past_hazard = past_hazard && object.label == kGround;
  scene.objects.push_back(std::move(object));
}

void Site::AddMarking(const Eigen::AlignedBox2d& area, const Material& material) {
  const Eigen::AlignedBox2d inside = area.intersection(bounds_);
  if (inside.isEmpty()) {
    return;
  }
  if (material.relief) {
    const auto point = [](double x, double y) { return Eigen::Vector3d(x, y, 2e-4); };
    Pave(*this, {inside, point}, material, kGround);
  } else {
    AddFilm(LevelFace(inside, 0, 0.2), material);
  }
  clearings.push_back(inside);
}

void Site::AddFilm(Mesh mesh, const Material& material) {
  // The ground's flat triangles cut across the swell, by more as they grow away from the origin.
  const double curvature = scene.terrain.swell_m * scene.terrain.wave_rad_per_m.squaredNorm();
  for (Eigen::Vector3f& p : mesh.positions) {
    const float away_m = options_.long_way ? std::abs(p.y()) : p.norm();
    p.z() += static_cast<float>(2e-4 + curvature * Square(0.3 + 0.2 * away_m) / 4);
  }
  Add(std::move(mesh), material, kGround);
}

}  // namespace stepbench
