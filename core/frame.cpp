#include "core/frame.h"

#include <limits>

namespace stepbench {

DepthImage DepthImage::Quantise(const cv::Mat1f& depth_m, const Intrinsics& camera,
                                double counts_per_m) {
  DepthImage image{.counts_per_m = counts_per_m, .camera = camera};
  depth_m.convertTo(image.counts, CV_16U, image.counts_per_m);
  image.counts.setTo(0, image.counts == std::numeric_limits<std::uint16_t>::max());
  return image;
}

cv::Mat1f DepthImage::Metres() const {
  cv::Mat1f depth_m;
  counts.convertTo(depth_m, CV_32F, 1 / counts_per_m);
  return depth_m;
}

}  // namespace stepbench
