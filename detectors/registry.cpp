#include "detectors/registry.h"

#include <algorithm>
#include <vector>

#include "core/error.h"
#include "detectors/flow_mrf/flow_mrf.h"
#include "detectors/height_threshold/height_threshold.h"
#include "detectors/ipm_mrf/ipm_mrf.h"
#include "detectors/level_jump/level_jump.h"
#include "detectors/parallax/parallax.h"
#include "detectors/patch_cnn/patch_cnn.h"
#include "detectors/plane_contour/plane_contour.h"

namespace stepbench {
namespace {

std::vector<DetectorKind>& KnownKinds() {
  static std::vector kinds = {
      DetectorKind{"ipm-mrf", "Obstacles from one camera and odometry: floor warp and graph cut",
                   ConfigureIpmMrf},
      DetectorKind{"flow-mrf",
                   "Obstacles from one camera and odometry: optical flow and superpixels",
                   ConfigureFlowMrf},
      DetectorKind{"parallax",
                   "Obstacles and their height from one camera and odometry: a plane sweep",
                   ConfigureParallax},
      DetectorKind{"patch-cnn", "Step edges from depth: a CNN on patches of the normal map",
                   ConfigurePatchCnn},
      DetectorKind{"plane-contour",
                   "Step edges from depth: height jumps on the ground plane's outline",
                   ConfigurePlaneContour},
      DetectorKind{"level-jump", "Step edges from depth: jumps in height, gathered along the edge",
                   ConfigureLevelJump},
      DetectorKind{"height-threshold",
                   "Keep-out cells from depth: points too far from the ground plane",
                   ConfigureHeightThreshold},
  };
  return kinds;
}

}  // namespace

std::span<const DetectorKind> DetectorKinds() { return KnownKinds(); }

std::unique_ptr<Detector> MakeDetector(std::string_view name,
                                       const std::vector<std::string>& options) {
  const auto kind = std::ranges::find(KnownKinds(), name, &DetectorKind::name);
  if (kind == KnownKinds().end()) {
    throw InputError("there is no detector {}. Choose from: {}.", name,
                     fmt::join(KnownKinds() | std::views::transform(&DetectorKind::name), ", "));
  }
  const Options declared(Settings::FromArguments(options));
  const DetectorFactory factory = kind->configure(declared);
  declared.RefuseUnknownKeys();
  return factory.make();
}

void RegisterDetector(const DetectorKind& kind) {
  if (kind.name.empty() || kind.name.find('=') != std::string_view::npos ||
      std::ranges::count(KnownKinds(), kind.name, &DetectorKind::name) > 0) {
    throw InputError(R"(a detector cannot be registered as "{}". Choose a new name without =.)",
                     kind.name);
  }
  KnownKinds().emplace_back(kind).built_in = false;
}

}  // namespace stepbench
