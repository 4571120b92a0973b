#pragma once

#include <array>
#include <vector>

#include "core/config/options.h"
#include "detectors/detector.h"
#include "detectors/patch_cnn/weights.h"
#include "sim/known_sequence.h"

namespace stepbench {

// The data set of the patch paper's sections 3.1 and 4.1.
struct PaperMining {
  std::array<int, kPatchClasses> counts = {206, 567, 643};
  double clearance_px = 5;
  double beside_share = 0.4;
  DetectorFactory plane_contour;

  void Declare(Options options);
};

// A frame to cut patches from. Without truth, steps are found by plane-contour.
struct MiningFrame {
  Capture capture;
  Calibration calibration;
  Zone zone;
};

// For each class, up to `most` of its pixels in a random order.
[[nodiscard]] std::array<std::vector<cv::Point>, kPatchClasses> PatchCentres(
    const MiningFrame& source, const PaperMining& options,
    const std::array<int, kPatchClasses>& most, Random random);

}  // namespace stepbench
