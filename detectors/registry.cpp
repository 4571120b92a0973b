#include "detectors/registry.h"

#include "detectors/flow_mrf/flow_mrf.h"
#include "detectors/ipm_mrf/ipm_mrf.h"
#include "detectors/patch_cnn/patch_cnn.h"
#include "detectors/plane_contour/plane_contour.h"

namespace stepbench {

std::span<const DetectorKind> DetectorKinds() {
  static constexpr std::array kKinds = {
      DetectorKind{"ipm-mrf", "Obstacles from one camera and odometry: floor warp and graph cut",
                   ConfigureIpmMrf},
      DetectorKind{"flow-mrf",
                   "Obstacles from one camera and odometry: optical flow and superpixels",
                   ConfigureFlowMrf},
      DetectorKind{"patch-cnn", "Step edges from depth: a CNN on patches of the normal map",
                   ConfigurePatchCnn},
      DetectorKind{"plane-contour",
                   "Step edges from depth: height jumps on the ground plane's outline",
                   ConfigurePlaneContour},
  };
  return kKinds;
}

}  // namespace stepbench
