#include "scenes/families/mesh_world.h"

#include "core/error.h"
#include "scenes/families/raised.h"
#include "scenes/ground.h"
#include "scenes/import/model_ground.h"
#include "scenes/places/light.h"

namespace stepbench {
namespace {

using Eigen::Vector3d;

struct MeshWorldOptions {
  double height_m = 0.06;
  ModelStart start;
  std::array<double, 2> slab_m = {1.5, 2};
  double level_m = 0.0005;
  double lamp_m = 0;

  void Declare(Options options) {
    options.Number("height_m", height_m, {0.002, 0.5}, "Height of the step");
    options.Numbers("mesh_start_m", start.position_m, {-1e7, 1e7},
                    "Where the camera starts, with z up; it takes the ground nearest to that z");
    options.Number("mesh_heading_deg", start.heading_deg, {-360, 360},
                   "Where it faces, anticlockwise from the model's x");
    options.Numbers("mesh_slab_m", slab_m, {0.2, 20}, "Depth and width of the step");
    options.Number("mesh_level_m", level_m, {1e-4, 0.05},
                   "How far the ground may depart from a plane, and so the height be wrong");
    options.Number("mesh_lamp_m", lamp_m, {0, 20},
                   "Height of a lamp that replaces the sun, for a model with a roof; 0 is none");
  }

  // In site coordinates, anticlockwise from the left end of the front edge.
  [[nodiscard]] Polyline SlabCorners() const {
    const double left_m = slab_m[1] / 2;
    return {{0, left_m, 0}, {0, -left_m, 0}, {slab_m[0], -left_m, 0}, {slab_m[0], left_m, 0}};
  }
};

Lighting LightOfModelWorld(const Site& site, double lamp_m) {
  Lighting lighting = OpenAirLight(site);
  if (lamp_m > 0) {
    lighting.key_position =
        Eigen::Vector4d(site.options().distance_m / 2, 0, lamp_m, 1).cast<float>();
    lighting.key = Rgb::Constant(static_cast<float>(0.8 * lamp_m * lamp_m));
  }
  return lighting;
}

Scene MakeSlabInModel(const SiteOptions& site_options, const MeshWorldOptions& options,
                      const std::shared_ptr<const ModelWorld>& world, const SceneRequest& request) {
  Site site(site_options, request);
  site.scene.objects = world->objects;
  site.scene.terrain = world->terrain;
  site.scene.lighting = LightOfModelWorld(site, options.lamp_m);

  Floors floors = ChooseFloors(site);
  floors.far.relief = nullptr;  // In a control, the model's own floor would show through it.
  const Polyline foot = options.SlabCorners();
  const Slab slab{.area = {foot[1].head<2>(), foot[3].head<2>()},
                  .height_m = options.height_m,
                  .buried_m = options.level_m};
  site.scene.hazard.footprint = slab.Foot(site);
  // The rig's own angle of approach is not known when the ground is first checked.
  if (request.approach_angle_deg != 0 &&
      FindUnevenGround(*world, {site.ToWorld(foot)}, options.level_m)) {
    throw InputError(
        "at an approach of {} degrees, the ground under the slab is absent, blocked or not level. "
        "Move scene.mesh_start_m, or shrink scene.mesh_slab_m.",
        request.approach_angle_deg);
  }
  // A control keeps the top, lying just clear of the ground, so colour never gives the step away.
  if (request.control) {
    site.Add(LevelFace(slab.area, options.level_m, 0.25), floors.Top(), kGround);
  } else {
    slab.AddTo(site, floors);
  }
  return std::move(site.scene);
}

// The ground under the slab and on the way to it, over the poses that trials can give it.
std::vector<Polyline> GroundInUse(const SiteOptions& site, const MeshWorldOptions& options) {
  constexpr int kTurns = 8;
  const double varied = site.variation ? 1 : 0;
  std::vector<Polyline> areas;
  for (int turn = -kTurns; turn <= kTurns; ++turn) {
    for (const double spread : {-kDistanceSpread, kDistanceSpread}) {
      SiteOptions exact = site;
      exact.variation = false;
      exact.distance_m *= 1 + varied * spread;
      exact.edge_angle_deg += varied * site.edge_angle_spread_deg * turn / kTurns;
      const Polyline slab = Site(exact, {Random(0)}).ToWorld(options.SlabCorners());
      areas.push_back(slab);
      areas.push_back({Vector3d::Zero(), slab[1], slab[0]});
    }
  }
  return areas;
}

void RequireWorldSize(const Options& options, const Model& model) {
  constexpr Range kWidthM = {1, 50000};
  const Vector3d size_m = model.bounds.sizes();
  if (size_m.head<2>().minCoeff() < kWidthM.low || size_m.maxCoeff() > kWidthM.high) {
    options.Refuse("mesh", fmt::format("it comes out {}, and a world must be {} to {} m wide. Set "
                                       "scene.mesh_scale to its unit (0.001 for millimetres), or "
                                       "scene.mesh_up if it lies on its side.",
                                       SizeText(size_m), kWidthM.low, kWidthM.high));
  }
}

std::shared_ptr<const ModelWorld> EnterOnLevelGround(const Options& options,
                                                     const SiteOptions& site,
                                                     const MeshWorldOptions& slab,
                                                     const std::shared_ptr<const Model>& model) {
  std::shared_ptr<const ModelWorld> world = EnterModel(model, slab.start);
  if (!world) {
    const Eigen::AlignedBox3d& box = model->bounds;
    options.Refuse("mesh_start_m",
                   fmt::format("the mesh has no ground there. It spans x = {:.6g} to {:.6g} m and "
                               "y = {:.6g} to {:.6g} m. Start on a floor within that, or set "
                               "scene.mesh_up if it lies on its side.",
                               box.min().x(), box.max().x(), box.min().y(), box.max().y()));
  }
  if (const auto fault = FindUnevenGround(*world, GroundInUse(site, slab), slab.level_m)) {
    const Vector3d p = world->model_from_world * Vector3d(fault->x(), fault->y(), 0);
    options.Refuse("mesh_start_m",
                   fmt::format("the ground at x = {:.2f}, y = {:.2f} m is absent, blocked or not "
                               "level to {} m, so the step would have no exact height. Start "
                               "elsewhere, turn scene.mesh_heading_deg, shrink scene.mesh_slab_m "
                               "or raise scene.mesh_level_m.",
                               p.x(), p.y(), slab.level_m));
  }
  return world;
}

}  // namespace

SceneGenerator ConfigureMeshWorld(Options options, SiteOptions site, const ModelOptions& file) {
  site.own_world = true;
  if (options.Given("wetness") && site.wetness > 0) {
    options.Refuse("wetness", "a model's own ground cannot be wetted. Remove this key.");
  }
  if (IsOutdoorFloor(site.floor)) {
    options.Refuse("floor", "a slab in a model cannot be rough. Choose a smooth floor.");
  }
  site.wetness = 0;
  MeshWorldOptions slab;
  slab.Declare(options);
  if (slab.height_m < 4 * slab.level_m) {
    options.Refuse("height_m", "must be at least 4 times scene.mesh_level_m. Raise it.");
  }
  SceneGenerator generator{.tasks = {Task::kStepEdge, Task::kObstacle}};
  if (!file.file.empty()) {
    const std::shared_ptr<const Model> model = LoadModel(file);
    RequireWorldSize(options, *model);
    generator.make = std::bind_front(MakeSlabInModel, site, slab,
                                     EnterOnLevelGround(options, site, slab, model));
  }
  return generator;
}

}  // namespace stepbench
