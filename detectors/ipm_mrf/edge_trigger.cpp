#include "detectors/ipm_mrf/edge_trigger.h"

#include <algorithm>
#include <cstdlib>

#include <opencv2/imgproc.hpp>

namespace stepbench {

bool EdgeTrigger::Fires(const cv::Mat1b& bottom_rows) {
  if (!options_.enabled) {
    return true;
  }
  cv::Canny(bottom_rows, edges_, options_.edge_threshold / 3, options_.edge_threshold);
  const int count = cv::countNonZero(edges_);
  // Measured from the last change, not the last frame, a slow approach adds up at any frame rate.
  if (std::abs(count - count_at_last_change_) >
      std::max<double>(options_.min_change_px, options_.min_change_share * count_at_last_change_)) {
    count_at_last_change_ = count;
    Hold();
    return true;
  }
  if (frames_left_ == 0) {
    return false;
  }
  --frames_left_;
  return true;
}

}  // namespace stepbench
