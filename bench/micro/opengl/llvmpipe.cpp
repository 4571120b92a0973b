#include <cmath>
#include <cstdlib>

#include <benchmark/benchmark.h>

#include "bench/micro/image_error.h"
#include "bench/micro/opengl/rasteriser.h"
#include "bench/micro/side_by_side.h"
#include "core/io/image_file.h"
#include "scenes/textures.h"

namespace stepbench {
namespace {

// Stands a dozen ribbed vases in view, of over 100,000 triangles in all, as imported meshes are.
Scene WithVases(Scene scene) {
  std::vector<Eigen::Vector2d> outline;
  for (int i = 0; i <= 70; ++i) {
    outline.emplace_back(0.1 + 0.05 * std::sin(i / 11.0) + 0.004 * std::sin(i), i * 0.007);
  }
  outline.emplace_back(0, outline.back().y());
  Mesh vase = Lathe(outline, 64);
  vase.ComputeNormals();
  const auto mesh = std::make_shared<const Mesh>(std::move(vase));
  for (int i = 0; i < 12; ++i) {
    const Eigen::Translation3d place(1.7 + 0.4 * (i / 4), 0.5 * (i % 4) - 0.75, 0);
    scene.objects.push_back({.mesh = mesh,
                             .material = {TextureOf(Pattern::kGranite)},
                             .world_from_mesh = Eigen::Affine3d(place)});
  }
  return scene;
}

Radiance RadianceOf(const cv::Mat4b& bgra) {
  cv::Mat1f linear(1, 256);
  for (int level = 0; level < 256; ++level) {
    const double x = level / 255.0;
    linear(level) = x < 0.04045 ? x / 12.92 : std::pow((x + 0.055) / 1.055, 2.4);
  }
  Radiance radiance;
  for (int c = 0; c < 3; ++c) {
    cv::Mat1b plane;
    cv::extractChannel(bgra, plane, 2 - c);
    cv::LUT(plane, linear, radiance[c]);
  }
  return radiance;
}

// Each side makes an 8-bit sRGB image and depth at 720x960, from a scene that it has prepared.
// Plain trilinear filtering is llvmpipe at its fastest. STEPBENCH_PICTURES names a folder to which
// the pictures are written.
void RenderAgainstLlvmpipe(benchmark::State& state, bool with_vases) {
  const World world = WorldOf({"rig.preset=handheld"});
  for (int trial = 0; state.KeepRunning(); ++trial) {
    const Simulation simulation(world, BenchmarkTrial(trial));
    const Scene scene = with_vases ? WithVases(simulation.scene()) : simulation.scene();
    const View view = simulation.ViewpointOf(0).view;
    const std::unique_ptr<Renderer> renderer = world.make_renderer(scene);
    Rasteriser rasteriser(scene);
    const auto trace = [&](const View& v) { return renderer->Render(v, true).radiance; };
    const auto rasterise = [&](const View& v, float anisotropy) {
      rasteriser.SetAnisotropy(anisotropy);
      return rasteriser.Draw(v).bgra;
    };
    const auto rasterised_error = [&](float anisotropy) {
      return ImageError(view, [&](const View& v) { return RadianceOf(rasterise(v, anisotropy)); });
    };

    const std::vector<Timing> times =
        LeastTimes(6, {[&] { benchmark::DoNotOptimize(ExposeCleanly(trace(view))); },
                       [&] { rasterise(view, 16); }, [&] { rasterise(view, 1); }});
    Average(state, "embree", times[0]);
    Average(state, "llvmpipe", times[1]);
    Average(state, "trilinear", times[2]);
    Average(state, "embree_error", ImageError(view, trace));
    Average(state, "llvmpipe_error", rasterised_error(16));
    Average(state, "trilinear_error", rasterised_error(1));
    for (const Object& object : scene.objects) {
      Average(state, "triangles", static_cast<double>(object.mesh->triangles.size()));
    }
    if (const char* folder = std::getenv("STEPBENCH_PICTURES")) {
      const auto path = fmt::format("{}/{}-{}", folder, with_vases ? "vases" : "built-in", trial);
      WriteImage(path + "-embree.png", ExposeCleanly(trace(view)));
      WriteImage(path + "-llvmpipe.png", rasterise(view, 16));
    }
  }
  state.counters["ratio"] = state.counters["llvmpipe_ms"] / state.counters["embree_ms"];
}
BENCHMARK_CAPTURE(RenderAgainstLlvmpipe, vases, true)->Iterations(4)->UseRealTime();
BENCHMARK_CAPTURE(RenderAgainstLlvmpipe, built_in, false)->Iterations(4)->UseRealTime();

}  // namespace
}  // namespace stepbench
