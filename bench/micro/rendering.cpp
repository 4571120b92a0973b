#include <benchmark/benchmark.h>

#include "bench/dataset/dataset.h"
#include "bench/micro/image_error.h"
#include "bench/micro/side_by_side.h"
#include "core/os/files.h"
#include "core/os/parallel.h"
#include "sim/depth/measure_depth.h"

namespace stepbench {
namespace {

// One frame of a scene that is already built, in memory, with its truth.
void DrawFrame(benchmark::State& state, const char* preset, Channels channels) {
  Simulation simulation(WorldOf({fmt::format("rig.preset={}", preset)}), BenchmarkTrial(0));
  const int index = simulation.Truth().ExampleFrame();
  std::ignore = simulation.Read(index, channels, true);
  while (state.KeepRunning()) {
    benchmark::DoNotOptimize(simulation.Read(index, channels, true));
  }
}
BENCHMARK_CAPTURE(DrawFrame, handheld, "handheld", {.colour = true, .depth = true})->UseRealTime();
BENCHMARK_CAPTURE(DrawFrame, handheld_depth, "handheld", {.depth = true})->UseRealTime();
BENCHMARK_CAPTURE(DrawFrame, robot, "robot", {.colour = true, .depth = true})->UseRealTime();

// The depth sensor alone, on a frame that is already rendered.
void SenseDepth(benchmark::State& state, const char* sensor, const char* size, int focal_px) {
  const World world = WorldOf({"rig.preset=handheld", fmt::format("rig.depth={}", sensor),
                               fmt::format("rig.resolution_px={}", size),
                               fmt::format("rig.focal_px={}", focal_px)});
  const Simulation simulation(world, BenchmarkTrial(0));
  const Scene& scene = simulation.scene();
  const Rendering clean = world.make_renderer(scene)->Render(simulation.ViewpointOf(0).view, false);
  while (state.KeepRunning()) {
    benchmark::DoNotOptimize(
        MeasureDepth(clean, scene.objects, world.rig.camera, world.rig.depth, Random(1), 0));
  }
}
BENCHMARK_CAPTURE(SenseDepth, iphone, "iphone-lidar", "[720, 960]", 634);
BENCHMARK_CAPTURE(SenseDepth, d435, "realsense-d435", "[848, 480]", 424);
BENCHMARK_CAPTURE(SenseDepth, kinect, "kinect-v1", "[640, 480]", 585);
BENCHMARK_CAPTURE(SenseDepth, azure, "azure-kinect", "[640, 576]", 504);

// The middle of a frame, because converging all of it would take Cycles most of a minute.
double ErrorInMiddle(const World& world, int trial) {
  const Simulation simulation(world, BenchmarkTrial(trial));
  View view = simulation.ViewpointOf(0).view;
  view.camera = Intrinsics::Centred({160, 160}, view.camera.fx_px);
  const std::unique_ptr<Renderer> renderer = world.make_renderer(simulation.scene());
  return ImageError(view, [&](const View& v) { return renderer->Render(v, true).radiance; });
}

// What `generate` does at 720x960, from building each scene to writing its files. Both renderers
// draw the same scenes, after a pass that starts Blender and bakes the textures.
void GenerateAgainstCycles(benchmark::State& state) {
  constexpr int kScenes = 4;
  constexpr int kRepeats = 8;  // Of ours, which is too short to time once.
  const TemporaryFolder folder;
  const auto generate = [&](const World& world) {
    return Seconds([&] {
      ParallelFor(kScenes, [&](int trial) {
        Simulation simulation(world, BenchmarkTrial(trial));
        WriteSequence(simulation, {}, folder / std::to_string(trial));
      });
    });
  };
  const World embree = WorldOf({"rig.preset=handheld", "rig.depth=ideal"});
  const World cycles = WorldOf(
      {"rig.preset=handheld", "rig.depth=ideal", "render.engine=cycles", "render.samples=4"});
  generate(cycles);
  generate(embree);
  double embree_s = 0;
  double cycles_s = 0;
  while (state.KeepRunning()) {
    for (int repeat = 0; repeat < kRepeats; ++repeat) {
      embree_s += generate(embree) / kRepeats;
    }
    cycles_s += generate(cycles);
  }
  const double frames = static_cast<double>(kScenes * state.iterations());
  state.counters["embree_ms"] = 1000 * embree_s / frames;
  state.counters["cycles_ms"] = 1000 * cycles_s / frames;
  state.counters["ratio"] = cycles_s / embree_s;
  state.counters["embree_error"] = (ErrorInMiddle(embree, 0) + ErrorInMiddle(embree, 1)) / 2;
  state.counters["cycles_error"] = (ErrorInMiddle(cycles, 0) + ErrorInMiddle(cycles, 1)) / 2;
}
BENCHMARK(GenerateAgainstCycles)->Iterations(1)->UseRealTime();

}  // namespace
}  // namespace stepbench
