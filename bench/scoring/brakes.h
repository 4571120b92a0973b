#pragma once

#include "bench/scoring/corridor.h"
#include "reports/records/record.h"

namespace stepbench {

// One robot on its way to a hazard, which brakes for the first mark in its corridor that lasts.
class Brakes {
 public:
  // None if the robot does not drive into the hazard. The course must outlive it.
  [[nodiscard]] static std::optional<Brakes> For(const Course& course, double reach_m,
                                                 double confirm_s);

  [[nodiscard]] bool applied() const { return applied_s_.has_value(); }

  // Each frame that the detector answered, in order. `busy_s` is added to the latency.
  void Take(int frame, const Marks& marks_in_base, double busy_s);

  [[nodiscard]] Stop Outcome() const;

 private:
  Brakes(const Course& course, double reach_m, double confirm_s, double contact_m)
      : course_(&course), reach_m_(reach_m), confirm_s_(confirm_s), contact_m_(contact_m) {}

  const Course* course_;
  double reach_m_;
  double confirm_s_;
  double contact_m_;  // How far the robot can travel before it touches the hazard.
  std::optional<double> marked_since_s_;
  std::optional<double> applied_s_;
  int frame_ = 0;  // The last that had marks, and those marks.
  WorldMarks marks_;
};

}  // namespace stepbench
