#include "bench/recording/real_camera.h"

#include <algorithm>
#include <cmath>

#include <opencv2/imgproc.hpp>

#include "core/error.h"

namespace stepbench {

double StatedDepthScale(const RecordingOptions& options) {
  const double scale = options.depth_scale.value_or(0);
  if (!(scale >= 1 && std::isfinite(scale))) {
    throw InputError(
        "depth needs --depth-scale, its units in a metre: 1000 for millimetres, 5000 for TUM "
        "RGB-D, 1 for floating-point metres.");
  }
  return scale;
}

void RequireDepthInRange(const DepthImage& depth, const Zone& zone,
                         const std::filesystem::path& source) {
  constexpr double kNearerThanAnySensorM = 0.02;
  const cv::Mat1f depth_m = depth.Metres();
  if (cv::countNonZero((depth_m > kNearerThanAnySensorM) & (depth_m < zone.range_m[1])) == 0) {
    throw InputError(
        "{} has no depth within {} m and beyond {} m. Check --depth-scale, or set score.range_m.",
        source.string(), zone.range_m[1], kNearerThanAnySensorM);
  }
}

Eigen::Vector3d DownInCamera(const Eigen::Isometry3d& level_from_camera) {
  return -level_from_camera.linear().row(2).transpose();
}

DepthRegistration::DepthRegistration(const Intrinsics& depth, const Intrinsics& colour) {
  const double scale = std::clamp(depth.fx_px / colour.fx_px, 0.05, 4.0);
  view_ = colour.Resized(
      {cvCeil(scale * colour.width_px - 0.5), cvCeil(scale * colour.height_px - 0.5)});
  sources_px_.create(view_.Size());
  const auto rays = RaysOf(view_);
  for (int row = 0; row < sources_px_.rows; ++row) {
    for (int col = 0; col < sources_px_.cols; ++col) {
      const Eigen::Vector2f source = depth.Project((*rays)(row, col).cast<double>()).cast<float>();
      sources_px_(row, col) = {source.x(), source.y()};
    }
  }
}

DepthImage DepthRegistration::Apply(const DepthImage& depth) const {
  DepthImage registered{.counts_per_m = depth.counts_per_m, .camera = view_};
  cv::remap(depth.counts, registered.counts, sources_px_, cv::noArray(), cv::INTER_NEAREST);
  return registered;
}

}  // namespace stepbench
