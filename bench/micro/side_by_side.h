#pragma once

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

[[nodiscard]] inline World WorldOf(const std::vector<std::string>& settings) {
  return ConfigureWorld(Options(Settings::FromArguments(settings)));
}

[[nodiscard]] inline SceneRequest BenchmarkTrial(int trial) {
  return {Random(1, Use::kTuning).Fork(trial), trial};
}

}  // namespace stepbench
