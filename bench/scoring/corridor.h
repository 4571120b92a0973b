#pragma once

#include <optional>
#include <vector>

#include "bench/play/marks.h"
#include "sim/course.h"

namespace stepbench {

using WorldMarks = std::vector<Eigen::Vector2d>;

// The floor that the robot will sweep from one frame on: along its way, and then straight ahead.
// Distances run along its middle, from the base.
class Corridor {
 public:
  // It ends `reach_m` ahead of the camera.
  Corridor(const Course& course, int frame, double reach_m);

  // Those marks that lie in it, in the world, and at most one in 2 cm each way.
  [[nodiscard]] WorldMarks Holds(const Marks& marks_in_base) const;

  // To where the hazard first lies in it, if it does.
  [[nodiscard]] std::optional<double> ToHazardM() const;

  [[nodiscard]] Eigen::Vector2d PointAt(double along_m) const;

 private:
  [[nodiscard]] std::optional<double> AlongM(const Eigen::Vector2d& p_in_world) const;

  const Course& course_;
  PlanarPose pose_;
  std::vector<Eigen::Vector2d> middle_;
  std::vector<double> along_m_;
  Eigen::AlignedBox2d bounds_;
};

}  // namespace stepbench
