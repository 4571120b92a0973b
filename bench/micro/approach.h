#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "bench/micro/side_by_side.h"

namespace stepbench {

// One trial's frames, from its start to the last that is scored.
struct Approach {
  Calibration calibration;
  Zone zone;
  std::vector<Frame> frames;
  std::vector<bool> scored;
};

[[nodiscard]] inline Approach RenderApproach(const std::vector<std::string>& settings, int trial) {
  Simulation simulation(WorldOf(settings), BenchmarkTrial(trial));
  Approach approach{simulation.calibration(), simulation.zone()};
  const std::vector<FrameFacts> facts = simulation.Truth().frames;
  auto scored_left = std::ranges::count_if(facts, &FrameFacts::scored);
  for (int index = 0; scored_left > 0; ++index) {
    approach.frames.push_back(simulation.Read(index, {.colour = true}, false).frame);
    approach.scored.push_back(facts[index].scored);
    scored_left -= facts[index].scored ? 1 : 0;
  }
  return approach;
}

}  // namespace stepbench
