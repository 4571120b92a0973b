#pragma once

#include "scenes/site.h"

namespace stepbench {

// The options of every family whose hazard is an edge.
struct EdgeOptions {
  SiteOptions site;
  double height_m = 0.06;
  std::string direction = "up";

  void Declare(const Options& options) {
    DeclareHeight(options);
    site.Declare(options);
  }

  void DeclareHeight(Options options) {
    options.Number("height_m", height_m, {0.002, 0.5}, "Height of the step");
  }

  void DeclareDirection(Options options) {
    options.Choice("direction", direction, {"up", "down"}, "As met by the camera");
  }

  [[nodiscard]] bool Up() const { return direction == "up"; }

  // Signed, and 0 in a control.
  [[nodiscard]] double Rise(const SceneRequest& request) const {
    return request.control ? 0 : (Up() ? height_m : -height_m);
  }

  // Nothing stands above the floor at a drop, so `obstacle` means nothing there.
  [[nodiscard]] std::vector<Task> Tasks() const {
    return Up() ? std::vector{Task::kStepEdge, Task::kObstacle} : std::vector{Task::kStepEdge};
  }
};

}  // namespace stepbench
