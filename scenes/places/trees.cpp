#include "core/cache.h"
#include "core/units.h"
#include "scenes/palette.h"
#include "scenes/places/places.h"

namespace stepbench {
namespace {

using Eigen::Vector3d;

struct TreeShape {
  std::shared_ptr<const Mesh> wood;
  std::shared_ptr<const Mesh> leaves;
};

// Of height 1: boughs that end in clumps of leaves.
TreeShape GrowTree(Random random) {
  const auto direction = [&] {
    return Vector3d{random.Normal(), random.Normal(), random.Normal()}.normalized();
  };
  const Vector3d crown(0, 0, 0.64);
  const Vector3d radii(Vector3d(1, 1, 0) * random.Uniform(0.2, 0.32) + Vector3d(0, 0, 0.27));
  Mesh wood = Lathe({{0.03, -0.02}, {0.02, 0.08}, {0.016, 0.4}, {0.004, 0.8}}, 8);
  Mesh leaves;
  for (int bough = 0; bough < 26; ++bough) {
    const Vector3d end = crown + random.Uniform(0.5, 1) * direction().cwiseProduct(radii);
    wood.Append(Tube({{0, 0, 0.55 * end.z()}, end}, 0.004, 3));
    // A core stops most rays early.
    Mesh core = Lathe({{0, -0.055}, {0.055, -0.025}, {0.055, 0.025}, {0, 0.055}}, 5).Moved(end);
    core.ComputeNormals();
    leaves.Append(core);
    for (int leaf = 0; leaf < 70; ++leaf) {
      const Vector3d outwards = direction();
      const Vector3d at = end + random.Uniform(0.055, 0.11) * outwards;
      const auto first = static_cast<std::uint32_t>(leaves.positions.size());
      const Eigen::Vector2d uv{random.Uniform(), random.Uniform()};
      for (int corner = 0; corner < 3; ++corner) {
        leaves.positions.emplace_back((at + 0.028 * direction()).cast<float>());
        leaves.normals.emplace_back((outwards + 4 * (at - crown)).normalized().cast<float>());
        leaves.uvs.emplace_back(uv.cast<float>());
      }
      leaves.triangles.push_back({first, first + 1, first + 2});
    }
  }
  wood.ComputeNormals();
  return {std::make_shared<const Mesh>(wood), std::make_shared<const Mesh>(leaves)};
}

}  // namespace

void AddTree(Site& site, const Vector3d& foot, double height_m, Random& random) {
  constexpr int kShapes = 3;
  static Cache<int, TreeShape> shapes(kShapes);
  const int index = random.Below(kShapes);
  const auto shape =
      shapes.Get(index, [&] { return GrowTree(Random(0).Fork("tree").Fork(index)); });
  const Eigen::Affine3d placed = Eigen::Translation3d(site.ToWorld(foot)) *
                                 Eigen::AngleAxisd(random.Spread(kPi), Vector3d::UnitZ()) *
                                 Eigen::Scaling(height_m);
  Material foliage = RandomMaterial(Pattern::kFoliage, random);
  foliage.contrast = 0.5F;
  if (site.Stream("season").Chance(0.3)) {
    foliage.colour = random.Pick<Rgb>({{0.4F, 0.24F, 0.04F}, {0.3F, 0.1F, 0.03F}, foliage.colour});
  }
  site.scene.objects.push_back({.mesh = shape->wood,
                                .material = {.colour = {0.1F, 0.075F, 0.05F}},
                                .world_from_mesh = placed,
                                .foliage = true});
  site.scene.objects.push_back(
      {.mesh = shape->leaves, .material = foliage, .world_from_mesh = placed, .foliage = true});
}

}  // namespace stepbench
