#pragma once

#include <cstdint>
#include <string_view>

#include "core/error.h"

namespace stepbench {

// What a detector's positives claim to be, which decides how they are scored.
enum class Task : std::uint8_t {
  kStepEdge,  // The riser and lip of a step.
  kObstacle,  // Anything that stands above the floor.
  kKeepOut,   // Where on the floor the robot must not drive.
};

// A trial that holds no hazard, and counts false stops by the distance driven.
struct LongDrive {
  double stop_spacing_m = 0;  // How far the robot goes after one before another can count.
};

// In a score image, this and above is a positive.
inline constexpr int kPositiveScore = 128;

[[nodiscard]] inline std::string_view TaskName(Task task) {
  return task == Task::kStepEdge ? "step-edge" : task == Task::kObstacle ? "obstacle" : "keep-out";
}

[[nodiscard]] inline Task ParseTask(std::string_view name) {
  for (const Task task : {Task::kStepEdge, Task::kObstacle, Task::kKeepOut}) {
    if (name == TaskName(task)) {
      return task;
    }
  }
  throw InputError(R"(the task is "{}", but must be "step-edge", "obstacle" or "keep-out".)", name);
}

}  // namespace stepbench
