#include "core/zone.h"

#include <numeric>

namespace stepbench {
namespace {

constexpr double kLeastRegionShare = 0.02;

}  // namespace

void Zone::Declare(const Options& options) {
  DeclareRange(options);
  DeclareRegion(options);
}

void Zone::DeclareRange(Options options) {
  options.Numbers("range_m", range_m, {0, 50}, "Nearest and farthest scored distance ahead");
  if (range_m[0] >= range_m[1]) {
    options.Refuse("range_m", "the nearer distance must come first.");
  }
}

void Zone::DeclareRegion(Options options) {
  options.Numbers("region", region, {0, 1},
                  "Scored left, top, right and bottom, as shares of the image");
  if (region[2] - region[0] < kLeastRegionShare || region[3] - region[1] < kLeastRegionShare) {
    options.Refuse("region",
                   "must be [left, top, right, bottom], and at least 0.02 wide and high.");
  }
}

// A lens bends a row, so its ends and its middle may see different distances. The nearest counts.
std::optional<double> Zone::FloorReachM(const Calibration& calibration) const {
  const Intrinsics& camera = calibration.camera;
  const Eigen::Isometry3d& base_from_camera = calibration.base_from_camera;
  std::optional<double> reach_m;
  for (const double x : {region[0], std::midpoint(region[0], region[2]), region[2]}) {
    const Eigen::Vector2d pixel(x * camera.width_px - 0.5, region[1] * camera.height_px - 0.5);
    if (const auto floor = FloorPointInBase(base_from_camera, camera.Ray(pixel))) {
      const double ahead_m = floor->x() - base_from_camera.translation().x();
      reach_m = std::min(reach_m.value_or(ahead_m), ahead_m);
    }
  }
  return reach_m;
}

void Zone::ReachFloorAt(double reach_m, const Calibration& calibration) {
  constexpr int kSteps = 1000;  // So that the share reads well in a saved suite.
  constexpr double kRoundingM = 1e-6;
  int reaching = 0;
  int short_of = static_cast<int>(kSteps * (region[3] - 1.5 * kLeastRegionShare));
  while (short_of - reaching > 1) {
    const int middle = std::midpoint(reaching, short_of);
    region[1] = 1.0 * middle / kSteps;
    const bool reaches = FloorReachM(calibration).value_or(reach_m) > reach_m - kRoundingM;
    (reaches ? reaching : short_of) = middle;
  }
  region[1] = 1.0 * reaching / kSteps;
}

}  // namespace stepbench
