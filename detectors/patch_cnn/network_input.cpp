#include "detectors/patch_cnn/network_input.h"

#include <algorithm>

#include <opencv2/imgproc.hpp>

#include "core/error.h"
#include "detectors/patch_cnn/normals.h"

namespace stepbench {
namespace {

cv::Mat StackedPlanes(const Frame& frame, cv::Rect inside, const InputPlanes& inputs) {
  constexpr double kFullDepthM = 5;
  std::vector<cv::Mat> planes;
  if (inputs.NeedColour()) {
    cv::Mat bgr;
    ColourAtDepthSize(frame)(inside).convertTo(bgr, CV_32F, 1.0 / 255);
    if (inputs.rgb) {
      cv::cvtColor(bgr, planes.emplace_back(), cv::COLOR_BGR2RGB);
    }
    if (inputs.grey) {
      cv::cvtColor(bgr, planes.emplace_back(), cv::COLOR_BGR2GRAY);
    }
  }
  if (inputs.depth) {
    cv::Mat share;
    frame.depth->counts(inside).convertTo(share, CV_32F,
                                          1 / (kFullDepthM * frame.depth->counts_per_m));
    planes.emplace_back(cv::min(share, 1));
  }
  if (inputs.normals) {
    planes.push_back(SurfaceNormals(*frame.depth, frame.down_in_camera, inside, inputs.ransac));
  }
  if (planes.size() == 1) {
    return planes[0];
  }
  cv::Mat stacked;
  cv::merge(planes, stacked);
  return stacked;
}

}  // namespace

cv::Mat3b ColourAtDepthSize(const Frame& frame) {
  if (!frame.colour) {
    throw InputError(
        "these weights read colour, but the frame has none. Give --rgb, or use weights that read "
        "normals alone.");
  }
  if (frame.colour->bgr.size() == frame.depth->counts.size()) {
    return frame.colour->bgr;
  }
  cv::Mat3b resized;
  cv::resize(frame.colour->bgr, resized, frame.depth->counts.size(), 0, 0, cv::INTER_AREA);
  return resized;
}

cv::Mat NetworkInput(const Frame& frame, cv::Rect area, const InputPlanes& inputs) {
  CV_Assert(frame.depth && !area.empty());
  const cv::Size size = frame.depth->counts.size();
  const auto nearest_inside = [&](cv::Point pixel) {
    return cv::Point(std::clamp(pixel.x, 0, size.width - 1),
                     std::clamp(pixel.y, 0, size.height - 1));
  };
  const cv::Point one(1, 1);
  const cv::Rect inside(nearest_inside(area.tl()), nearest_inside(area.br() - one) + one);
  const cv::Size border = area.size() - inside.size();
  const int left = std::clamp(-area.x, 0, border.width);
  const int top = std::clamp(-area.y, 0, border.height);
  cv::Mat input;
  cv::copyMakeBorder(StackedPlanes(frame, inside, inputs), input, top, border.height - top, left,
                     border.width - left, cv::BORDER_REPLICATE);
  return input;
}

cv::Rect InputArea(const Architecture& architecture, cv::Rect pixels) {
  return pixels - cv::Point(architecture.Centre(), architecture.Centre()) +
         cv::Size(architecture.patch_px - 1, architecture.patch_px - 1);
}

}  // namespace stepbench
