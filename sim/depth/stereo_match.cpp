#include "sim/depth/stereo_match.h"

#include <opencv2/calib3d.hpp>
#include <opencv2/imgproc.hpp>

#include "core/os/parallel.h"
#include "sim/depth/inverse_depth.h"
#include "sim/depth/measure_depth.h"

namespace stepbench {
namespace {

constexpr int kSubpixels = cv::StereoMatcher::DISP_SCALE;

// In sixteenths of a pixel, and negative where nothing matched. All of the sensor's range is
// searched, so a repeating pattern can match where it should not.
cv::Mat1s MatchBlocks(const InfraredPair& pair, const DepthSensor& sensor) {
  constexpr int kNeighbourhoodPx = 11;
  constexpr int kBands = 2;  // Not the number of threads, lest the result depend on that.
  const StereoHead& head = sensor.stereo.value();
  const double nearest_px = sensor.focal_px * sensor.baseline_m / std::max(sensor.min_range_m, 1e-3);
  const int disparities = 16 * std::clamp(cvCeil(nearest_px / 16), 1, 16);
  const int margin = head.window_px / 2 + kNeighbourhoodPx / 2;
  // OpenCV leaves out as many columns as it searches, where a real sensor searches what it can.
  const auto padded = [&](const cv::Mat1b& image) {
    cv::Mat1b wider;
    cv::copyMakeBorder(image, wider, margin, margin, disparities + margin, margin, cv::BORDER_REPLICATE);
    return wider;
  };
  const cv::Mat1b left = padded(pair.left);
  const cv::Mat1b right = padded(pair.right);

  cv::Mat1s disparity(pair.left.size());
  ParallelFor(kBands, [&](int band) {
    const cv::Range rows(band * disparity.rows / kBands, (band + 1) * disparity.rows / kBands);
    const cv::Ptr<cv::StereoBM> matcher = cv::StereoBM::create(disparities, head.window_px);
    matcher->setTextureThreshold(cvRound(head.min_texture * head.window_px * head.window_px));
    matcher->setUniquenessRatio(cvRound(100 * head.uniqueness));
    matcher->setDisp12MaxDiff(1);
    // Each pixel against its neighbours, which is the nearest to a RealSense's census transform.
    matcher->setPreFilterType(cv::StereoBM::PREFILTER_NORMALIZED_RESPONSE);
    matcher->setPreFilterSize(kNeighbourhoodPx);
    const cv::Range read(rows.start, rows.end + 2 * margin);
    cv::Mat1s found;
    matcher->compute(left.rowRange(read), right.rowRange(read), found);
    found({disparities + margin, margin, disparity.cols, rows.size()}).copyTo(disparity.rowRange(rows));
  });
  cv::filterSpeckles(disparity, -1, head.window_px * head.window_px / 2, kSubpixels);
  return disparity;
}

// Blurs what is valid, but leaves a pixel that this would draw off its surface.
cv::Mat1f Smoothed(const cv::Mat1s& sixteenths, double sigma_px) {
  std::array<cv::Mat1f, 2> sums;
  cv::Mat1f disparity_px;
  sixteenths.convertTo(disparity_px, CV_32F, 1.0 / kSubpixels, -0.5 / kSubpixels);  // It rounds up.
  cv::threshold(disparity_px, disparity_px, 0, 0, cv::THRESH_TOZERO);
  if (sigma_px == 0) {
    return disparity_px;
  }
  ParallelFor(2, [&](int i) {
    if (i == 1) {
      cv::threshold(disparity_px, sums[i], 0, 1, cv::THRESH_BINARY);
    }
    const int side = 2 * cvCeil(2 * sigma_px) + 1;
    cv::GaussianBlur(i == 1 ? sums[i] : disparity_px, sums[i], {side, side}, sigma_px);
  });
  float* __restrict own = disparity_px[0];
  for (int i = 0, count = static_cast<int>(disparity_px.total()); i < count; ++i) {
    const float mean = sums[0][0][i] / (sums[1][0][i] + 1e-9F);
    own[i] = own[i] > 0 && std::abs(mean - own[i]) < 1 ? mean : own[i];
  }
  return disparity_px;
}

// Both cameras have the same centre and axis, so each pixel takes the depth along its own ray.
cv::Mat1f Registered(const cv::Mat1f& depth_m, const Intrinsics& imager, const Intrinsics& camera) {
  const auto rays = RaysOf(camera);
  cv::Mat1f registered;
  cv::remap(depth_m, registered, rays->x * imager.fx_px + imager.cx_px,
            rays->y * imager.fy_px + imager.cy_px, cv::INTER_NEAREST);
  return registered;
}

}  // namespace

cv::Mat1f MatchStereo(const InfraredPair& pair, const Intrinsics& camera, const DepthSensor& sensor,
                      const Random& random, int frame) {
  const cv::Mat1f disparity_px = Smoothed(MatchBlocks(pair, sensor), sensor.stereo->smoothing_px);
  Rendering matched;
  InvertDepth(disparity_px / (sensor.focal_px * sensor.baseline_m), matched.depth_m);
  return Registered(MeasureDepth(matched, {}, pair.camera, sensor.AfterMatching(), random, frame),
                    pair.camera, camera);
}

}  // namespace stepbench
