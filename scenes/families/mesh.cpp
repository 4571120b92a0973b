#include "scenes/families/mesh.h"

#include "core/cache.h"
#include "core/error.h"
#include "core/units.h"
#include "scenes/families/mesh_world.h"
#include "scenes/families/object_scene.h"
#include "scenes/import/model.h"

namespace stepbench {
namespace {

using Eigen::Vector3d;

// The outermost vertices of each thin layer of a model, and the lowest. They have its outline at
// any height, and are few however many triangles it has.
Mesh OutermostVertices(const Model& model) {
  constexpr int kLayers = 64;
  constexpr int kBearings = 32;
  using Reaches = Eigen::Array<float, kBearings, 1>;
  const Reaches angles = Reaches::LinSpaced(0, kBearings - 1) * (2 * kPi / kBearings);
  const Reaches cosines = angles.cos();
  const Reaches sines = angles.sin();
  std::vector<Reaches> farthest(kLayers, Reaches::Constant(std::numeric_limits<float>::lowest()));
  Eigen::Vector3f lowest = model.bounds.max().cast<float>();
  Mesh outermost;
  outermost.positions.assign(kLayers * kBearings, model.parts.front().mesh->positions.front());
  for (const Model::Part& part : model.parts) {
    for (const Eigen::Vector3f& p : part.mesh->positions) {
      lowest = p.z() < lowest.z() ? p : lowest;
      const double share = (p.z() - model.bounds.min().z()) / model.bounds.sizes().z();
      const int layer = std::min(static_cast<int>(share * kLayers), kLayers - 1);
      const Reaches reaches = p.x() * cosines + p.y() * sines;
      for (int i = 0; i < kBearings; ++i) {
        if (reaches[i] > farthest[layer][i]) {
          farthest[layer][i] = reaches[i];
          outermost.positions[layer * kBearings + i] = p;
        }
      }
    }
  }
  outermost.positions.push_back(lowest);
  return outermost;
}

struct MeshObstacle {
  std::shared_ptr<const Model> model;
  std::shared_ptr<const Mesh> outermost;
  Eigen::Affine3d site_from_model;
  double height_m = 0;
};

MeshObstacle StandOnSite(const std::shared_ptr<const Model>& model, double scale, double turn_deg) {
  static Cache<std::shared_ptr<const Model>, Mesh> cache(/*capacity=*/256);
  const auto outermost = cache.Get(model, [&] { return OutermostVertices(*model); });
  // By custom a model faces -y, and the camera looks along x.
  const Eigen::Affine3d turned(Eigen::AngleAxisd(Radians(turn_deg - 90), Vector3d::UnitZ()) *
                               Eigen::Scaling(scale));
  const Eigen::AlignedBox3d bounds = outermost->Transformed(turned).Bounds();
  const Eigen::Translation3d to_front(-bounds.min().x(), -bounds.center().y(), -bounds.min().z());
  return {model, outermost, to_front * turned, scale * model->bounds.sizes().z()};
}

// A shared mesh cannot bend with the ground, so it lies in the ground's plane at its front.
Eigen::Isometry3d WorldFromSiteOrigin(const Site& site) {
  const Vector3d origin = site.ToWorld(Vector3d(0, 0, 0));
  const Vector3d up = site.scene.terrain.Normal(origin.head<2>());
  const Vector3d left = up.cross(site.ToWorld(Vector3d(1, 0, 0)) - origin).normalized();
  Eigen::Isometry3d world_from_site{Eigen::Translation3d(origin)};
  world_from_site.linear() << left.cross(up), left, up;
  return world_from_site;
}

Scene MakeMeshObstacle(const SiteOptions& options, const MeshObstacle& obstacle,
                       const SceneRequest& request) {
  // The outermost vertices stand in for the model while the scene traces its outline.
  Scene scene = MakeObjectScene(options, request, [&](Site& site) {
    Object& stand_in = site.scene.objects.emplace_back();
    stand_in.mesh = obstacle.outermost;
    stand_in.label = kObstacle;
    stand_in.is_hazard = true;
    stand_in.world_from_mesh = WorldFromSiteOrigin(site) * obstacle.site_from_model;
  });
  if (request.control) {
    return scene;
  }
  const auto stand_in = std::ranges::find(scene.objects, obstacle.outermost, &Object::mesh);
  Object object = *stand_in;
  scene.objects.erase(stand_in);
  for (const Model::Part& part : obstacle.model->parts) {
    object.mesh = part.mesh;
    object.material = part.material;
    scene.objects.push_back(object);
  }
  scene.hazard.height_m = obstacle.height_m;
  return scene;
}

// The factor that gives the model `height_m`, or 1 without one, if the result is plausible.
double ObstacleScale(const Options& options, const Model& model, std::optional<double> height_m) {
  constexpr Range kLengthM = {0.001, 10};
  const Vector3d size_m = model.bounds.sizes();
  if (!(size_m.z() > 1e-6 * size_m.maxCoeff())) {
    options.Refuse("mesh", fmt::format("it is {}, and has no height. If it lies on its side, set "
                                       "scene.mesh_up.",
                                       SizeText(size_m)));
  }
  const double scale = height_m ? *height_m / size_m.z() : 1;
  if (const double length_m = scale * size_m.maxCoeff();
      length_m < kLengthM.low || length_m > kLengthM.high) {
    options.Refuse(
        "mesh",
        fmt::format("it comes out {}, and an obstacle must be {} to {} m long. {}",
                    SizeText(scale * size_m), kLengthM.low, kLengthM.high,
                    height_m ? "Lower scene.height_m, or set scene.mesh_up if it lies on its side."
                             : "Set scene.mesh_scale to its unit: 0.001 for millimetres."));
  }
  return scale;
}

SceneGenerator ConfigureMeshObstacle(Options options, const SiteOptions& site,
                                     const ModelOptions& file) {
  std::string size = "height";
  options.Choice("mesh_size", size, {"height", "file"}, "Scale it to height_m, or keep its size");
  std::optional<double> height_m;
  if (size == "height") {
    options.Number("height_m", height_m.emplace(0.06), {0.002, 3}, "Height that it is scaled to");
  } else if (options.Given("height_m")) {
    options.Refuse("height_m", "scene.mesh_size keeps the file's size. Remove one of the two.");
  }
  double turn_deg = 0;
  options.Number("mesh_turn_deg", turn_deg, {-360, 360},
                 "Turn from facing the camera, anticlockwise");

  SceneGenerator generator{.tasks = {Task::kObstacle}};
  if (!file.file.empty()) {
    const std::shared_ptr<const Model> model = LoadModel(file);
    const double scale = ObstacleScale(options, *model, height_m);
    generator.make = std::bind_front(MakeMeshObstacle, site, StandOnSite(model, scale, turn_deg));
  }
  return generator;
}

}  // namespace

SceneGenerator ConfigureMesh(Options options, double distance_m) {
  ModelOptions file;
  file.Declare(options);
  std::string role = "obstacle";
  options.Choice("mesh_role", role, {"obstacle", "world"},
                 "A thing on the floor, or the whole world, into which a step is placed");
  SiteOptions site{.distance_m = distance_m};
  site.Declare(options);

  SceneGenerator generator = role == "world" ? ConfigureMeshWorld(options, site, file)
                                             : ConfigureMeshObstacle(options, site, file);
  if (file.file.empty()) {  // Its keys can be listed without a file.
    generator.make = [](const SceneRequest&) -> Scene {
      throw InputError("the mesh family needs a file. Name one with scene.mesh = \"chair.glb\".");
    };
  }
  return generator;
}

}  // namespace stepbench
