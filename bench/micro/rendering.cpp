#include <benchmark/benchmark.h>

#include "bench/dataset.h"
#include "bench/micro/side_by_side.h"
#include "core/files.h"
#include "core/parallel.h"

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

// What `generate` does at 720x960, from building each scene to writing its files. Both renderers
// draw the same scenes, after a pass that starts Blender and bakes the textures.
void GenerateAgainstCycles(benchmark::State& state) {
  constexpr int kScenes = 8;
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
    embree_s += generate(embree);
    cycles_s += generate(cycles);
  }
  const double frames = static_cast<double>(kScenes * state.iterations());
  state.counters["embree_ms"] = 1000 * embree_s / frames;
  state.counters["cycles_ms"] = 1000 * cycles_s / frames;
  state.counters["ratio"] = cycles_s / embree_s;
}
BENCHMARK(GenerateAgainstCycles)->Iterations(2)->UseRealTime();

}  // namespace
}  // namespace stepbench
