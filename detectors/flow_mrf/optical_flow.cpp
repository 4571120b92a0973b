#include "detectors/flow_mrf/optical_flow.h"

#include <algorithm>

#include <opencv2/imgproc.hpp>
#include <opencv2/video/tracking.hpp>

namespace stepbench {
namespace {

Flow DenseFlow(const cv::Mat2f& shift_px, cv::Rect region) {
  return {shift_px(region), cv::Mat1b(region.size(), 255)};
}

// The part of the image that bears on the region's flow: a window's margin at the top of the
// pyramid, and enough for the pyramid to be as deep as on the whole image, on the same grid.
cv::Rect FarnebackArea(const FlowOptions& options, cv::Size image, cv::Rect region) {
  constexpr int kLeastSidePx = 32;  // OpenCV builds no smaller level.
  int scale = 1;
  while (scale < (1 << options.levels) &&
         2 * scale * kLeastSidePx <= std::min(image.width, image.height)) {
    scale *= 2;
  }
  const auto widened = [&](int begin, int end, int size) {
    const int margin = options.window_px * scale;
    const int least = kLeastSidePx * scale;
    end = std::min(size, std::max(least, (end + margin + scale - 1) / scale * scale));
    begin = std::max(0, std::min(begin - margin, end - least)) / scale * scale;
    return cv::Range(begin, end);
  };
  const cv::Range cols = widened(region.x, region.br().x, image.width);
  const cv::Range rows = widened(region.y, region.br().y, image.height);
  return {cols.start, rows.start, cols.size(), rows.size()};
}

Flow Farneback(const FlowOptions& options, const cv::Mat1b& from, const cv::Mat1b& to,
               cv::Rect region) {
  const cv::Rect area = FarnebackArea(options, from.size(), region);
  // OpenCV damps the flow towards 0 by a fixed amount, which would swamp a faintly textured floor.
  const auto amplified = [&](const cv::Mat1b& grey) {
    cv::Mat1f image;
    grey(area).convertTo(image, CV_32F, options.gain);
    return image;
  };
  cv::Mat shift_px;
  cv::calcOpticalFlowFarneback(amplified(from), amplified(to), shift_px, /*pyr_scale=*/0.5,
                               options.levels, options.window_px,
                               /*iterations=*/3, /*poly_n=*/5, /*poly_sigma=*/1.1, /*flags=*/0);
  return DenseFlow(shift_px, region - area.tl());
}

Flow LucasKanade(const FlowOptions& options, const cv::Mat1b& from, const cv::Mat1b& to,
                 cv::Rect region) {
  Flow flow{cv::Mat2f::zeros(region.size()), cv::Mat1b::zeros(region.size())};
  std::vector<cv::Point2f> corners;
  cv::goodFeaturesToTrack(from(region), corners, /*maxCorners=*/1000, /*qualityLevel=*/0.001,
                          /*minDistance=*/3);
  if (corners.empty()) {
    return flow;
  }
  for (cv::Point2f& corner : corners) {
    corner += cv::Point2f(region.tl());
  }
  std::vector<cv::Point2f> matches;
  std::vector<uchar> tracked;
  cv::calcOpticalFlowPyrLK(from, to, corners, matches, tracked, cv::noArray(),
                           {options.window_px, options.window_px}, options.levels);
  for (std::size_t i = 0; i < corners.size(); ++i) {
    const cv::Point pixel = cv::Point(corners[i]) - region.tl();
    flow.shift_px(pixel) = matches[i] - corners[i];
    flow.known(pixel) = tracked[i] != 0 ? 255 : 0;
  }
  return flow;
}

FlowFinder Dis(const FlowOptions& options) {
  const cv::Ptr<cv::DISOpticalFlow> dis =
      cv::DISOpticalFlow::create(cv::DISOpticalFlow::PRESET_MEDIUM);
  dis->setFinestScale(0);  // The signal is about one pixel, so half resolution would lose it.
  dis->setPatchSize(options.window_px);
  dis->setPatchStride(std::max(2, options.window_px / 2));
  return [dis](const cv::Mat1b& from, const cv::Mat1b& to, cv::Rect region) {
    cv::Mat shift_px;
    dis->calc(from, to, shift_px);
    return DenseFlow(shift_px, region);
  };
}

}  // namespace

void FlowOptions::Declare(Options options) {
  options.Integer("window_px", window_px, {4, 48}, "Side of the window that is matched");
  options.Tunable({5, 31});
  if (method == "farneback") {
    options.Number("gain", gain, {0.01, 1000},
                   "Multiplies grey levels, which weakens the damping of faint motion");
    options.Tunable({1, 100});
  }
  if (method != "dis") {  // It chooses its own.
    options.Integer("levels", levels, {0, 6}, "Levels of the pyramid above the image");
    options.Tunable({1, 4});
  }
}

FlowFinder MakeFlowFinder(const FlowOptions& options) {
  if (options.method == "dis") {
    return Dis(options);
  }
  return std::bind_front(options.method == "farneback" ? Farneback : LucasKanade, options);
}

}  // namespace stepbench
