#pragma once

#include <array>
#include <functional>
#include <memory>
#include <vector>

#include "core/camera.h"
#include "core/config/options.h"
#include "scenes/scene.h"

namespace stepbench {

// A light that travels with the camera, and so near to it that its shadows are hidden. It shines
// along its z, and fades smoothly to nothing at kBeamRad.
struct Torch {
  static constexpr double kBeamRad = 1.2;

  Eigen::Isometry3f world_from_torch;
  float strength = 0;  // The radiance of a white surface that faces it at 1 m.
  // A projector's picture, which spans a tangent of `slide_span` and whose channels are summed
  // with these weights.
  std::shared_ptr<const Texture> slide;
  float slide_span = 1;
  Rgb weights = Rgb::Zero();
};

struct View {
  Intrinsics camera;
  Eigen::Isometry3d world_from_camera = Eigen::Isometry3d::Identity();
  std::vector<Torch> torches;
};

using Radiance = std::array<cv::Mat1f, 3>;  // Linear red, green and blue.

// A view before any sensor has touched it. Depth and objects come from each pixel's centre ray,
// and are never averaged across an edge. But a thread claims each pixel that it passes through.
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

  // The radiance that an imager without colours gets: a stereo sensor needs two a frame.
  [[nodiscard]] virtual cv::Mat1f RenderGrey(const View& view) = 0;
};

using RendererFactory = std::function<std::unique_ptr<Renderer>(const Scene&)>;

// Reads [render].
[[nodiscard]] RendererFactory ConfigureRenderer(Options options);

}  // namespace stepbench
