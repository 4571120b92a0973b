#include <benchmark/benchmark.h>
#include <boost/algorithm/string.hpp>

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

// The sidewalk rig's frame with one effect on, over the same frame with none, side by side.
void CostOfEffect(benchmark::State& state, const char* settings, Channels channels) {
  constexpr int kScenes = 6;
  std::vector<std::string> keys = {"rig.preset=sidewalk", "scene.place=street"};
  const World plain = WorldOf(keys);
  boost::split(keys, fmt::format("{} {}", fmt::join(keys, " "), settings), boost::is_space());
  const World with_effect = WorldOf(keys);
  std::array<double, 2> total_s = {};
  while (state.KeepRunning()) {
    for (int turn = 0; turn < 2 * kScenes; ++turn) {
      Simulation simulation(turn % 2 == 0 ? plain : with_effect, BenchmarkTrial(turn / 2));
      const int index = simulation.Truth().ExampleFrame();
      std::ignore = simulation.Read(index, channels, true);
      total_s[turn % 2] += Seconds([&] { std::ignore = simulation.Read(index, channels, true); });
    }
  }
  const double frames = static_cast<double>(kScenes * state.iterations());
  state.counters["off_ms"] = 1000 * total_s[0] / frames;
  state.counters["on_ms"] = 1000 * total_s[1] / frames;
}
#define EFFECT(name, settings, ...) \
  BENCHMARK_CAPTURE(CostOfEffect, name, settings, {__VA_ARGS__})->Iterations(2)->UseRealTime()
EFFECT(stereo, "rig.depth_sensor.method=stereo", .depth = true);
EFFECT(stereo_wet, "rig.depth_sensor.method=stereo scene.wetness=1", .depth = true);
EFFECT(stereo_gravel, "rig.depth_sensor.method=stereo scene.floor=gravel", .depth = true);
EFFECT(stereo_field, "rig.depth_sensor.method=stereo scene.mix=field", .depth = true);
EFFECT(wet, "scene.wetness=1", .colour = true);
EFFECT(gravel, "scene.floor=gravel", .colour = true);
EFFECT(grass, "scene.floor=grass", .colour = true);
EFFECT(sun, "scene.light=sun", .colour = true);
EFFECT(night, "scene.light=night", .colour = true);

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
