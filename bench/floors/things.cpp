#include "bench/floors/things.h"

#include <opencv2/imgproc.hpp>

namespace stepbench {

Mesh ThingsIn(const DepthImage& depth, const FloorView& floor) {
  constexpr int kColumns = 160;
  constexpr float kJump = 1.1F;
  const int pitch = std::max(1, depth.counts.cols / kColumns);
  const cv::Size grid((depth.counts.cols - 1) / pitch + 1, (depth.counts.rows - 1) / pitch + 1);
  cv::Mat1w counts;
  cv::medianBlur(depth.counts, counts, 5);  // The simulated sensor adds noise of its own.
  const auto rays = RaysOf(depth.camera);
  const Eigen::Isometry3f base_from_camera = floor.BaseFromCamera().cast<float>();
  const auto pixel_of = [&](std::uint32_t node) {
    return pitch *
           cv::Point(static_cast<int>(node) % grid.width, static_cast<int>(node) / grid.width);
  };

  Mesh mesh;
  for (int node = 0; node < grid.area(); ++node) {
    const cv::Point at = pixel_of(node);
    const float depth_m = counts(at) / depth.counts_per_m;
    mesh.positions.push_back(base_from_camera * (depth_m * (*rays)(at.y, at.x)));
  }
  const auto add = [&](const std::array<std::uint32_t, 3>& nodes) {
    const auto [near, far] = std::ranges::minmax(
        {counts(pixel_of(nodes[0])), counts(pixel_of(nodes[1])), counts(pixel_of(nodes[2]))});
    const auto on_thing = [&](auto n) { return floor.parts(pixel_of(n)) == FloorView::kOther; };
    if (far < kJump * near && std::ranges::any_of(nodes, on_thing)) {
      mesh.triangles.push_back(nodes);
    }
  };
  for (std::uint32_t node = 0, below = grid.width; below + 1 < mesh.positions.size();
       ++node, ++below) {
    if (pixel_of(node + 1).x > 0) {
      add({node, below, node + 1});
      add({node + 1, below, below + 1});
    }
  }
  mesh.uvs.resize(mesh.positions.size(), Eigen::Vector2f::Zero());
  mesh.ComputeNormals();
  return mesh;
}

SceneGenerator AmongThings(SceneGenerator scenes, FloorFrames frames) {
  const auto meshes = std::make_shared<Cache<int, Mesh>>(frames.size());
  scenes.make = [make = scenes.make, frames = std::move(frames),
                 meshes](const SceneRequest& request) {
    Scene scene = make(request);
    const FloorFrame& seen = *frames[request.trial % frames.size()];
    const auto mesh =
        meshes->Get(seen.index, [&] { return ThingsIn(*seen.frame.depth, *seen.floor); });
    if (!mesh->triangles.empty()) {
      scene.objects.push_back(
          {.mesh = mesh, .label = kObstacle, .world_from_mesh = Eigen::Affine3d::Identity()});
    }
    return scene;
  };
  return scenes;
}

}  // namespace stepbench
