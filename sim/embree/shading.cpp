#include "sim/embree/shading.h"

namespace stepbench {

LitScene::LitScene(const Scene& unlit, const RayScene& traced)
    : scene(unlit),
      rays(traced),
      ambient(BakeAmbientLight(unlit, traced)),
      clouds(PyramidOf(unlit.lighting.skyscape.clouds)) {
  for (const Object& object : scene.objects) {
    const Material& material = object.material;
    Look& look = looks.emplace_back(PyramidOf(material.texture), PyramidOf(material.finish));
    if (look.finish) {
      look.texture_axes = object.mesh->TextureAxes();
    }
    glossy = glossy || material.gloss > 0;
  }
}

LitView::LitView(const LitScene& scene, const View& view, Viewer purpose)
    : lit(scene), viewer(purpose) {
  for (const Torch& torch : view.torches) {
    torches.emplace_back(torch, PyramidOf(torch.slide));
  }
}

Facet FacetCache::Make(unsigned object, unsigned triangle) const {
  using Column = Eigen::Matrix<float, Facet::kCount, 1>;
  const Mesh& mesh = *lit_.scene.objects[object].mesh;
  const std::optional<Eigen::Affine3d>& placed = lit_.scene.objects[object].world_from_mesh;
  const auto to_world = [&](const Eigen::Vector3f& v) -> Eigen::Vector3f {
    return placed ? placed->linear().cast<float>() * v : v;
  };
  const auto attributes = [&](std::uint32_t vertex) {
    Column column;
    if (placed) {
      const Eigen::Vector3f normal = to_world(mesh.normals[vertex]).normalized();
      column << mesh.uvs[vertex], normal, AmbientFacing(lit_.ambient[object], normal).matrix();
    } else {
      column << mesh.uvs[vertex], mesh.normals[vertex], lit_.ambient[object][vertex].matrix();
    }
    return column;
  };
  const auto [a, b, c] = mesh.triangles[triangle];
  Facet facet{.object = object, .triangle = triangle};
  Column::Map(facet.at_corner.data()) = attributes(a);
  Column::Map(facet.along_first.data()) = attributes(b) - attributes(a);
  Column::Map(facet.along_second.data()) = attributes(c) - attributes(a);

  // The gradients of the barycentric coordinates are the basis dual to the two edges.
  const Eigen::Vector3f first = to_world(mesh.positions[b] - mesh.positions[a]);
  const Eigen::Vector3f second = to_world(mesh.positions[c] - mesh.positions[a]);
  const Eigen::Vector3f area = first.cross(second);
  const Eigen::Vector3f dual = area / std::max(area.squaredNorm(), 1e-30F);
  for (const int k : {Facet::kU, Facet::kV}) {
    facet.uv_per_m[k] =
        facet.along_first[k] * second.cross(dual) + facet.along_second[k] * dual.cross(first);
  }
  return facet;
}

}  // namespace stepbench
