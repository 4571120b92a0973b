#pragma once

#include <limits>
#include <memory>
#include <vector>

#include <Eigen/Core>
#include <opencv2/core.hpp>

#include "core/frame.h"
#include "core/zone.h"

namespace stepbench {

// The point that each pixel of a depth image sees, in the camera's axes, worked out on demand.
class PointCloud {
 public:
  explicit PointCloud(const DepthImage& depth);

  [[nodiscard]] cv::Size Size() const { return counts_.size(); }

  // Whether the pixel lies in the image and has a depth.
  [[nodiscard]] bool Valid(cv::Point pixel) const {
    return cv::Rect({}, Size()).contains(pixel) && counts_(pixel) != 0;
  }

  // NaN where there is no depth, so that every test of a distance fails there.
  [[nodiscard]] Eigen::Vector3f operator()(cv::Point pixel) const {
    const int count = counts_(pixel);
    const float depth_m =
        count != 0 ? count * m_per_count_ : std::numeric_limits<float>::quiet_NaN();
    return depth_m * (*rays_)(pixel.y, pixel.x);
  }

  // About `count` of the points under a mask, on an even grid.
  [[nodiscard]] std::vector<Eigen::Vector3f> Sample(const cv::Mat1b& mask, int count) const;

 private:
  cv::Mat1w counts_;
  float m_per_count_;
  std::shared_ptr<const PixelRays> rays_;
};

// A point's dot product with this is its distance ahead of the camera.
[[nodiscard]] Eigen::Vector3f AheadInCamera(const Calibration& calibration);

// 255 where a pixel lies in the zone's region and sees a point in its range.
[[nodiscard]] cv::Mat1b ZoneMask(const PointCloud& cloud, const Calibration& calibration,
                                 const Zone& zone);

// The rotation into axes with z against gravity, x along the camera's heading and y to its left.
// A camera that looks straight down heads towards the top of its image.
[[nodiscard]] Eigen::Matrix3d LevelFromCamera(const Eigen::Vector3d& down_in_camera);

}  // namespace stepbench
