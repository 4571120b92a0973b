#pragma once

#include <algorithm>
#include <array>
#include <chrono>

#include "sim/simulation.h"

namespace stepbench {

// A ratio is taken within one iteration, so that both sides meet the same machine.
template <typename Work>
[[nodiscard]] double Seconds(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

// The least time of each piece of work. They take turns, after a round that fills the caches.
template <typename... Work>
[[nodiscard]] std::array<double, sizeof...(Work)> LeastSeconds(int rounds, const Work&... work) {
  (work(), ...);
  std::array least = {Seconds(work)...};
  for (int round = 1; round < rounds; ++round) {
    std::ranges::transform(least, std::array{Seconds(work)...}, least.begin(), std::ranges::min);
  }
  return least;
}

[[nodiscard]] inline World WorldOf(const std::vector<std::string>& settings) {
  return ConfigureWorld(Options(Settings::FromArguments(settings)));
}

[[nodiscard]] inline SceneRequest BenchmarkTrial(int trial) {
  return {Random(1, Use::kTuning).Fork(trial), trial};
}

}  // namespace stepbench
