#pragma once

#include <opencv2/core.hpp>

#include "core/frame.h"
#include "detectors/common/earlier_frames.h"
#include "detectors/common/plane_homography.h"
#include "detectors/ipm_mrf/ipm_options.h"

namespace stepbench {

// Sections 4.1 and 4.3: where a region of the present image differs from the one that the earlier
// image predicts, if the world is made of planes.
class WarpMisfits {
 public:
  WarpMisfits(const WarpOptions& options, Calibration calibration, cv::Rect roi,
              const PosedImage& earlier, const PosedImage& present);

  // Only the rows that `world` moves otherwise than the last one did are warped again.
  [[nodiscard]] cv::Mat1b Under(PlanarWorld world);

 private:
  WarpOptions options_;
  Calibration calibration_;
  cv::Rect roi_;
  Eigen::Isometry3d earlier_base_from_base_;
  cv::Mat1b earlier_;
  cv::Mat1b present_;
  cv::Mat2f positions_;  // Those from which `predicted_` was drawn.
  cv::Mat1b predicted_;
};

}  // namespace stepbench
