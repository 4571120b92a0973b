#include "sim/cycles/lens_remap.h"

#include <opencv2/imgproc.hpp>

#include "core/error.h"

namespace stepbench {
namespace {

Intrinsics Subdivided(const Intrinsics& camera) {
  return camera.Resized(camera.Size() * kPinholeFineness);
}

// The column and the row at which the pinhole sees each pixel of `camera`.
std::array<cv::Mat1f, 2> PlacesIn(const Intrinsics& pinhole, const Intrinsics& camera) {
  const auto rays = RaysOf(camera);
  return {rays->x * pinhole.fx_px + pinhole.cx_px, rays->y * pinhole.fy_px + pinhole.cy_px};
}

// Inverse depth is linear across the image of a plane, so the nearest pixel's is carried along its
// slope. Of the slopes on that pixel's two sides, the gentler is the one that crosses no edge.
float DepthAt(const cv::Mat1f& depth_m, cv::Point nearest, cv::Point2f place) {
  if (depth_m(nearest) == 0) {
    return 0;
  }
  const float inverse = 1 / depth_m(nearest);
  const auto slope = [&](cv::Point step) {
    const float ahead = 1 / depth_m(nearest + step) - inverse;
    const float behind = inverse - 1 / depth_m(nearest - step);
    const float gentler = std::abs(ahead) < std::abs(behind) ? ahead : behind;
    constexpr float kSteepest = 0.25F;  // A steeper slope on both sides is a sliver between edges.
    return std::abs(gentler) < kSteepest * inverse ? gentler : 0;
  };
  const cv::Point2f offset = place - cv::Point2f(nearest);
  return 1 / (inverse + offset.x * slope({1, 0}) + offset.y * slope({0, 1}));
}

}  // namespace

Intrinsics CoveringPinhole(const Intrinsics& camera) {
  constexpr int kMarginPx = 2;
  static constexpr double kLongestSidePx = 16384;
  Intrinsics pinhole = Subdivided(camera).WithoutDistortion();
  const auto cover = [](const cv::Mat1f& places, int& length_px, double& centre_px) {
    double low = 0;
    double high = 0;
    cv::minMaxLoc(places, &low, &high);
    if (!cv::checkRange(places) || high - low > kLongestSidePx) {
      throw InputError(
          "the rig's distortion spreads the view over more than {} pixels of a pinhole camera, "
          "which is all that Cycles has. Check the coefficients, or set render.engine=embree.",
          kLongestSidePx);
    }
    length_px = cvCeil(high) - cvFloor(low) + 1 + 2 * kMarginPx;
    centre_px += kMarginPx - cvFloor(low);
  };
  const auto [cols, rows] = PlacesIn(pinhole, Subdivided(camera));
  cover(cols, pinhole.width_px, pinhole.cx_px);
  cover(rows, pinhole.height_px, pinhole.cy_px);
  return pinhole;
}

Rendering RemapToLens(const Rendering& seen, const Intrinsics& pinhole, const Intrinsics& camera) {
  Rendering out{.depth_m = cv::Mat1f(camera.Size()), .objects = cv::Mat1w(camera.Size())};
  const auto [cols, rows] = PlacesIn(pinhole, camera);
  const auto inside = [](float place, int length) {
    return std::clamp(cvRound(place), 1, length - 2);
  };
  for (int row = 0; row < camera.height_px; ++row) {
    for (int col = 0; col < camera.width_px; ++col) {
      const cv::Point2f place(cols(row, col), rows(row, col));
      const cv::Point nearest(inside(place.x, pinhole.width_px),
                              inside(place.y, pinhole.height_px));
      out.objects(row, col) = seen.objects(nearest);
      out.depth_m(row, col) = DepthAt(seen.depth_m, nearest, place);
    }
  }
  const auto [fine_cols, fine_rows] = PlacesIn(pinhole, Subdivided(camera));
  for (int c = 0; c < 3; ++c) {
    cv::Mat1f fine;
    cv::remap(seen.radiance[c], fine, fine_cols, fine_rows, cv::INTER_LINEAR);
    cv::resize(fine, out.radiance[c], camera.Size(), 0, 0, cv::INTER_AREA);
  }
  return out;
}

}  // namespace stepbench
