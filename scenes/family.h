#pragma once

#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "core/config/options.h"
#include "core/random.h"
#include "core/task.h"
#include "scenes/scene.h"

namespace stepbench {

struct SceneRequest {
  Random random;  // The trial's. It is the same in every condition, so comparisons are paired.
  int trial = 0;
  bool control = false;  // The same scene without its hazard. It must not depend on the height.
  double approach_angle_deg = 0;  // Turns the hazard, for an oblique path.
};

// A family of scenes whose options are settled.
struct SceneGenerator {
  std::vector<Task> tasks;  // Those that mean something on its hazard.
  std::function<Scene(const SceneRequest&)> make;
  bool has_hazard = true;
  bool is_drive = false;             // There is no hazard, and every frame is scored.
  std::string_view hazard_kind_key;  // A key that, like the height, changes nothing in a control.
  Range start_m;                     // Between which distances from the hazard a trial starts.
};

struct SceneFamily {
  std::string_view name;
  std::string_view summary;
  // Declares the options under [scene]. `distance_m` is the rig's default distance to a hazard.
  SceneGenerator (*configure)(Options options, double distance_m);
};

inline constexpr std::string_view kRecordingFamily = "recording";

[[nodiscard]] std::span<const SceneFamily> SceneFamilies();

// Reads [scene], whichever family it names.
[[nodiscard]] SceneGenerator ConfigureScene(Options options, double distance_m);

}  // namespace stepbench
