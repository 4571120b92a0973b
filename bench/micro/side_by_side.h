#pragma once

#include <algorithm>
#include <chrono>
#include <ctime>
#include <functional>
#include <limits>

#include <benchmark/benchmark.h>

#include "sim/simulation.h"

namespace stepbench {

// A ratio is taken within one iteration, so that both sides meet the same machine.
template <typename Work>
[[nodiscard]] double Seconds(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

struct Timing {
  double wall_ms = std::numeric_limits<double>::infinity();
  double cpu_ms = wall_ms;  // Of all threads, to within a tick of the scheduler.
};

// The least times of each piece of work. They take turns, and the first round fills the caches.
[[nodiscard]] inline std::vector<Timing> LeastTimes(
    int rounds, const std::vector<std::function<void()>>& works) {
  std::vector<Timing> least(works.size());
  for (int round = 0; round < rounds; ++round) {
    for (std::size_t i = 0; i < works.size(); ++i) {
      const std::clock_t start = std::clock();
      least[i].wall_ms = std::min(least[i].wall_ms, 1000 * Seconds(works[i]));
      least[i].cpu_ms = std::min(least[i].cpu_ms, 1000.0 * (std::clock() - start) / CLOCKS_PER_SEC);
    }
  }
  return least;
}

// Adds to a counter that is printed as its mean over the iterations.
inline void Average(benchmark::State& state, const std::string& name, double value) {
  state.counters[name].flags = benchmark::Counter::kAvgIterations;
  state.counters[name].value += value;
}

inline void Average(benchmark::State& state, const std::string& name, const Timing& timing) {
  Average(state, name + "_ms", timing.wall_ms);
  Average(state, name + "_cpu_ms", timing.cpu_ms);
}

[[nodiscard]] inline World WorldOf(const std::vector<std::string>& settings) {
  Settings all = Settings::FromArguments({"rig.distortion_error=0"});  // Peers draw pinhole views.
  all.Merge(Settings::FromArguments(settings));
  return ConfigureWorld(Options(all));
}

[[nodiscard]] inline SceneRequest BenchmarkTrial(int trial) {
  return {Random(1, Use::kTuning).Fork(trial), trial};
}

}  // namespace stepbench
