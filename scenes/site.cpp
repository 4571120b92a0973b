#include "scenes/site.h"

#include "core/units.h"
#include "scenes/distractors.h"
#include "scenes/ground.h"
#include "scenes/import/image_material.h"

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

Eigen::AlignedBox2d RandomBounds(const Eigen::Vector2d& camera, bool indoors, Random random) {
  Eigen::AlignedBox2d bounds(camera);
  bounds.extend(Eigen::Vector2d::Zero());
  if (indoors) {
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
  options.Choice("place", place, {"any", "room", "street", "open"}, "What surrounds the hazard");
  options.Choice("distractor", distractor, DistractorNames(),
                 "A look-alike on the way; `any` gives half the trials one");
  options.Number("slope_deg", slope_deg, {0, 10}, "Steepest ground; a fifth of it in a room");
  options.Number("swell_m", swell_m, {0, 0.2},
                 "Highest rise of a wave in the ground 8 to 14 m long; a fifth of it in a room");
  options.Choice("floor", floor, FloorNames(), "What the floor is made of");
  std::filesystem::path image;
  double image_m = 1;
  options.Path("floor_image", image, "Your own picture of a floor, in place of every built-in one");
  options.Number("floor_image_m", image_m, {0.01, 100}, "The length of floor that it shows");
  if (!image.empty()) {
    floor_image = ImageMaterial(image, image_m);
  }
  options.Number("floor_contrast", floor_contrast, {0, 4},
                 "Strength of the floor's texture, where 1 is natural");
  options.Number("floor_gloss", floor_gloss, {0, 1},
                 "Strength of reflections, where 1 is polished");
  options.Number("floor_roughness", floor_roughness, {0.002, 0.3}, "How blurred they are");
  options.Number("riser_texture_grey", riser_texture_grey, {0, 30},
                 "Deviation of a riser's texture in grey levels, under average light");
}

Site::Site(const SiteOptions& options, const SceneRequest& request)
    : options_(options), request_(request) {
  Random random = Stream("site");
  const bool happens_indoors = random.Chance(0.5);
  indoors_ = options.place == "any" ? happens_indoors : options.place == "room";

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
    bounds_ = RandomBounds(camera(), indoors_, Stream("bounds"));
  }
  if (options.variation) {
    scene.terrain = RandomTerrain(options, indoors_, Stream("terrain"));
  }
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
  scene.objects.push_back({shared, material, label, is_hazard});
}

void Site::AddMarking(const Eigen::AlignedBox2d& area, const Material& material) {
  const Eigen::AlignedBox2d inside = area.intersection(bounds_);
  if (inside.isEmpty()) {
    return;
  }
  // The ground's flat triangles cut across the swell, by more as they grow away from the origin.
  const double curvature = scene.terrain.swell_m * scene.terrain.wave_rad_per_m.squaredNorm();
  Mesh mesh = LevelFace(inside, 0, 0.2);
  for (Eigen::Vector3f& p : mesh.positions) {
    const float away_m = options_.long_way ? std::abs(p.y()) : p.norm();
    p.z() = static_cast<float>(2e-4 + curvature * Square(0.3 + 0.2 * away_m) / 4);
  }
  Add(std::move(mesh), material, kGround);
}

}  // namespace stepbench
