#include <cmath>
#include <cstdlib>

#include <benchmark/benchmark.h>

#include "bench/micro/image_error.h"
#include "bench/micro/opengl/rasteriser.h"
#include "bench/micro/side_by_side.h"
#include "core/image_file.h"
#include "scenes/textures.h"

namespace stepbench {
namespace {

// Stands a dozen ribbed vases in view, of over 100,000 triangles in all, as imported meshes are.
Scene WithVases(Scene scene) {
  std::vector<Eigen::Vector2d> outline;
  for (int i = 0; i <= 70; ++i) {
    outline.emplace_back(0.1 + 0.05 * std::sin(i / 11.0) + 0.004 * std::sin(i), i * 0.007);
  }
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
// Plain trilinear filtering is llvmpipe at its fastest. STEPBENCH_PICTURES names a folder for them.
void RenderAgainstLlvmpipe(benchmark::State& state) {
  const World world = WorldOf({"rig.preset=handheld"});
  const auto add = [&](const char* name, double value) {
    state.counters[name].flags = benchmark::Counter::kAvgIterations;
    state.counters[name].value += value;
  };
  for (int trial = 0; state.KeepRunning(); ++trial) {
    const Simulation simulation(world, BenchmarkTrial(trial));
    const Scene scene = WithVases(simulation.scene());
    const View view = simulation.ViewpointOf(0).view;
    const std::unique_ptr<Renderer> renderer = world.make_renderer(scene);
    Rasteriser rasteriser(scene);
    const auto trace = [&](const View& v) { return renderer->Render(v, true).radiance; };
    const auto rasterise = [&](const View& v, float anisotropy) {
      rasteriser.SetAnisotropy(anisotropy);
      return rasteriser.Draw(v).bgra;
    };

    const auto [embree_s, llvmpipe_s, trilinear_s] = LeastSeconds(
        6, [&] { benchmark::DoNotOptimize(ExposeCleanly(trace(view))); },
        [&] { rasterise(view, 16); }, [&] { rasterise(view, 1); });
    add("embree_ms", 1000 * embree_s);
    add("llvmpipe_ms", 1000 * llvmpipe_s);
    add("trilinear_ms", 1000 * trilinear_s);
    add("embree_error", ImageError(view, trace));
    add("llvmpipe_error", ImageError(view, [&](auto& v) { return RadianceOf(rasterise(v, 16)); }));
    add("trilinear_error", ImageError(view, [&](auto& v) { return RadianceOf(rasterise(v, 1)); }));
    for (const Object& object : scene.objects) {
      add("triangles", static_cast<double>(object.mesh->triangles.size()));
    }
    if (const char* folder = std::getenv("STEPBENCH_PICTURES")) {
      WriteImage(fmt::format("{}/embree-{}.png", folder, trial), ExposeCleanly(trace(view)));
      WriteImage(fmt::format("{}/llvmpipe-{}.png", folder, trial), rasterise(view, 16));
    }
  }
  state.counters["ratio"] = state.counters["llvmpipe_ms"] / state.counters["embree_ms"];
}
BENCHMARK(RenderAgainstLlvmpipe)->Iterations(4)->UseRealTime();

}  // namespace
}  // namespace stepbench
