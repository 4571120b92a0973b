#include "sim/depth/stereo_match.h"

#include <opencv2/calib3d.hpp>
#include <opencv2/imgproc.hpp>

#include "core/os/parallel.h"
#include "sim/depth/inverse_depth.h"
#include "sim/depth/measure_depth.h"

namespace stepbench {
namespace {

constexpr int kSubpixels = cv::StereoMatcher::DISP_SCALE;

// Where the grey levels change too little along the rows to be told from noise.
cv::Mat1b Blank(const cv::Mat1b& image, double min_texture) {
  cv::Mat1s gradient;
  cv::Sobel(image, gradient, CV_16S, 1, 0);  // Eight times the change in a pixel.
  cv::Mat1f texture;
  cv::boxFilter(cv::abs(gradient), texture, CV_32F, {21, 9});
  return texture < 8 * min_texture;
}

// Semi-global matching, as in a RealSense, on the means of pairs of rows. The result is in
// sixteenths of a pixel, and not positive where nothing matched. All of the sensor's range is
// searched, so a repeating pattern can match where it should not.
cv::Mat1s MatchRows(const InfraredPair& pair, const DepthSensor& sensor) {
  constexpr int kBands = 2;  // Not the number of threads, lest the result depend on that.
  constexpr int kOverlap = 8;
  constexpr int kSmallestPatch = 50;
  const StereoHead& head = sensor.stereo.value();
  const int disparities =
      16 * cvCeil(sensor.focal_px * sensor.baseline_m / sensor.min_range_m / 16);
  const cv::Size size(pair.left.cols, pair.left.rows / 2);
  const int penalty = cvRound(head.smoothness * head.window_px * head.window_px);

  cv::Mat1s disparity(size);
  ParallelFor(kBands, [&](int band) {
    const cv::Range rows(band * size.height / kBands, (band + 1) * size.height / kBands);
    const cv::Range read(std::max(rows.start - kOverlap, 0),
                         std::min(rows.end + kOverlap, size.height));
    // OpenCV leaves out as many columns as it searches, where a real sensor searches what it can.
    const auto prepared = [&](const cv::Mat1b& image) {
      cv::Mat1b halved;
      cv::resize(image.rowRange(2 * read.start, 2 * read.end), halved, {size.width, read.size()}, 0,
                 0, cv::INTER_LINEAR_EXACT);
      cv::copyMakeBorder(halved, halved, 0, 0, disparities, 0, cv::BORDER_REPLICATE);
      return halved;
    };
    const cv::Mat1b left = prepared(pair.left);
    cv::Mat1s found;
    cv::StereoSGBM::create(
        0, disparities, head.window_px, penalty, 8 * penalty, /*disp12MaxDiff=*/1,
        /*preFilterCap=*/15, cvRound(100 * head.uniqueness), 0, 0, cv::StereoSGBM::MODE_SGBM_3WAY)
        ->compute(left, prepared(pair.right), found);
    found.setTo(0, Blank(left, head.min_texture));
    found({disparities, rows.start - read.start, size.width, rows.size()})
        .copyTo(disparity.rowRange(rows));
  });
  for (int row = 0; row < size.height; ++row) {  // Such a match lies in the padding.
    for (int col = 0; col < std::min(disparities, size.width); ++col) {
      disparity(row, col) =
          disparity(row, col) > kSubpixels * (col - head.window_px / 2) ? 0 : disparity(row, col);
    }
  }
  cv::filterSpeckles(disparity, 0, kSmallestPatch, kSubpixels);
  return disparity;
}

// Blurs what is valid, on rows that stand for two, but leaves a pixel that this would draw off its
// surface.
cv::Mat1f Smoothed(const cv::Mat1s& sixteenths, double sigma_px) {
  std::array<cv::Mat1f, 2> sums;
  cv::Mat1f disparity_px;
  sixteenths.convertTo(disparity_px, CV_32F, 1.0 / kSubpixels);
  cv::threshold(disparity_px, disparity_px, 0, 0, cv::THRESH_TOZERO);
  if (sigma_px == 0) {
    return disparity_px;
  }
  ParallelFor(2, [&](int i) {
    if (i == 1) {
      cv::threshold(disparity_px, sums[i], 0, 1, cv::THRESH_BINARY);
    }
    const int side = 2 * cvCeil(2 * sigma_px) + 1;
    cv::GaussianBlur(i == 1 ? sums[i] : disparity_px, sums[i], {side, side / 2 | 1}, sigma_px,
                     sigma_px / 2);
  });
  float* __restrict own = disparity_px[0];
  for (int i = 0, count = static_cast<int>(disparity_px.total()); i < count; ++i) {
    const float mean = sums[0][0][i] / (sums[1][0][i] + 1e-9F);
    own[i] = own[i] > 0 && std::abs(mean - own[i]) < 1 ? mean : own[i];
  }
  return disparity_px;
}

// Both cameras have the same centre and axis, so each pixel takes the depth along its own ray. It
// is interpolated within a surface, where a row that was skipped would make a step.
cv::Mat1f Registered(const cv::Mat1f& depth_m, const Intrinsics& imager, const Intrinsics& camera) {
  const auto rays = RaysOf(camera);
  cv::Mat1f registered(camera.Size());
  ParallelFor(registered.rows, [&](int row) {
    for (int col = 0; col < registered.cols; ++col) {
      const auto x = static_cast<float>(rays->x(row, col) * imager.fx_px + imager.cx_px);
      const auto y = static_cast<float>(rays->y(row, col) * imager.fy_px + imager.cy_px);
      const cv::Point nearest(cvRound(x), cvRound(y));
      float& own_m = registered(row, col) =
          nearest.inside({{}, depth_m.size()}) ? depth_m(nearest) : 0;
      const cv::Point corner(cvFloor(x), cvFloor(y));
      if (corner.inside({0, 0, depth_m.cols - 1, depth_m.rows - 1})) {
        const float* above = &depth_m(corner);
        const float* below = above + depth_m.cols;
        const auto [low_m, high_m] = std::minmax({above[0], above[1], below[0], below[1]});
        const float upper_m = above[0] + (x - corner.x) * (above[1] - above[0]);
        const float lower_m = below[0] + (x - corner.x) * (below[1] - below[0]);
        own_m = high_m < 1.1F * low_m ? upper_m + (y - corner.y) * (lower_m - upper_m) : own_m;
      }
    }
  });
  return registered;
}

}  // namespace

cv::Mat1f MatchStereo(const InfraredPair& pair, const Intrinsics& camera, const DepthSensor& sensor,
                      const Random& random, int frame) {
  const cv::Mat1f disparity_px = Smoothed(MatchRows(pair, sensor), sensor.stereo->smoothing_px);
  const Intrinsics halved = pair.camera.Resized(disparity_px.size());
  Rendering matched;
  InvertDepth(disparity_px / (sensor.focal_px * sensor.baseline_m), matched.depth_m);
  // This matcher carries its costs down the image and never up, so its answers lag by about a row.
  Intrinsics lagging = halved;
  lagging.cy_px += sensor.stereo->smoothness / 24;
  return Registered(MeasureDepth(matched, {}, halved, sensor.AfterMatching(), random, frame),
                    lagging, camera);
}

}  // namespace stepbench
