#include "detectors/patch_cnn/network_input.h"

#include <algorithm>

#include "detectors/patch_cnn/normals.h"

namespace stepbench {

cv::Mat NetworkInput(const Frame& frame, cv::Rect area) {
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
  cv::copyMakeBorder(SurfaceNormals(*frame.depth, frame.down_in_camera, inside), input, top,
                     border.height - top, left, border.width - left, cv::BORDER_REPLICATE);
  return input;
}

cv::Rect InputArea(const Architecture& architecture, cv::Rect pixels) {
  return pixels - cv::Point(architecture.Centre(), architecture.Centre()) +
         cv::Size(architecture.patch_px - 1, architecture.patch_px - 1);
}

}  // namespace stepbench
