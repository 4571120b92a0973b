#pragma once

#include <array>
#include <functional>
#include <memory>

#include "core/camera.h"
#include "core/config/options.h"
#include "scenes/scene.h"

namespace stepbench {

struct View {
  Intrinsics camera;
  Eigen::Isometry3d world_from_camera = Eigen::Isometry3d::Identity();
};

using Radiance = std::array<cv::Mat1f, 3>;  // Linear red, green and blue.

// A view before any sensor has touched it. Depth and objects come from each pixel's centre ray,
// and are never averaged across an edge.
struct Rendering {
  Radiance radiance;  // Empty unless colour was wanted.
  cv::Mat1f depth_m;  // Camera z, and 0 where the ray hits nothing.
  cv::Mat1w objects;  // 1 + the index in `Scene::objects`, and 0 where the ray hits nothing.
};

// Draws one scene, which must outlive it.
class Renderer {
 public:
  virtual ~Renderer() = default;
  [[nodiscard]] virtual Rendering Render(const View& view, bool with_colour) = 0;
};

using RendererFactory = std::function<std::unique_ptr<Renderer>(const Scene&)>;

// Reads [render].
[[nodiscard]] RendererFactory ConfigureRenderer(Options options);

}  // namespace stepbench
