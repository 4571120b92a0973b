#pragma once

#include <opencv2/core.hpp>

#include "detectors/ipm_mrf/ipm_options.h"

namespace stepbench {

// Section 3: the main algorithm runs only for a few frames after the number of edges has changed.
class EdgeTrigger {
 public:
  explicit EdgeTrigger(const TriggerOptions& options) : options_(options) {}

  // Whether to examine the frame whose bottom rows these are. Call it once for each frame.
  [[nodiscard]] bool Fires(const cv::Mat1b& bottom_rows);

  // Has the next few frames examined, whatever their edges.
  void Hold() { frames_left_ = options_.hold_frames; }

  [[nodiscard]] const cv::Mat1b& edges() const { return edges_; }

 private:
  TriggerOptions options_;
  cv::Mat1b edges_;
  int count_at_last_change_ = 0;
  int frames_left_ = 0;
};

}  // namespace stepbench
