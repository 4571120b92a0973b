#pragma once

#include "bench/scoring/corridor.h"
#include "reports/records/record.h"
#include "sim/known_sequence.h"

namespace stepbench {

// The rules of the task `keep-out` applied to one sequence. docs/scoring.md states them in words.
class KeepOutKey {
 public:
  // The sequence must have a course.
  explicit KeepOutKey(const KnownSequence& sequence);

  // The marks of a frame that are in its corridor.
  [[nodiscard]] WorldMarks InCorridor(int frame, const Marks& marks_in_base) const;

  // Counts those that are right and wrong in `pixels`, and returns the wrong ones.
  WorldMarks Count(const WorldMarks& marks, FrameRecord& record) const;

  // Fills `stretches` and `stretches_found`. A hazard in the corridor is one stretch.
  void CountHazard(const WorldMarks& marks, FrameRecord& record) const;

 private:
  [[nodiscard]] bool IsNear(const cv::Mat1f& distances_m, const Eigen::Vector2d& mark,
                            int frame) const;

  Course course_;
  double reach_m_;
  Eigen::Vector2d origin_m_;
  cv::Mat1f to_blocked_m_;
  cv::Mat1f to_hazard_m_;
};

}  // namespace stepbench
