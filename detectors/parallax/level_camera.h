#pragma once

#include <optional>

#include <Eigen/Core>
#include <opencv2/core.hpp>

#include "core/frame.h"
#include "core/zone.h"

namespace stepbench {

// Columns are judged in strips of this width.
inline constexpr int kStripPx = 4;

// How a camera leans from its calibrated mount, against the floor.
struct Lean {
  double pitch_rad = 0;
  double roll_rad = 0;
};

// A pinhole camera at the real one's place that looks level along the heading. Upright things run
// along its columns, and the floor at distance d lies f h / d rows under its horizon. That number
// of rows is called the nearness of anything at distance d.
class LevelCamera {
 public:
  // Frames wider than `max_width_px` are shrunk.
  LevelCamera(const Calibration& calibration, const Zone& zone, int max_width_px);

  [[nodiscard]] cv::Size size() const { return size_; }
  [[nodiscard]] int strips() const { return size_.width / kStripPx; }
  [[nodiscard]] int horizon_row() const { return horizon_row_; }
  [[nodiscard]] double centre_col() const { return centre_col_; }
  [[nodiscard]] double focal_px() const { return focal_px_; }
  [[nodiscard]] double height_m() const { return height_m_; }
  [[nodiscard]] double AheadM(double nearness) const { return focal_px_ * height_m_ / nearness; }
  [[nodiscard]] double NearestFloorM() const { return AheadM(size_.height - horizon_row_); }
  // Nothing farther shows in the zone's region.
  [[nodiscard]] double least_nearness() const { return least_nearness_; }
  [[nodiscard]] Eigen::Matrix3d Matrix() const;

  // What a row of a strip sees at that nearness: x right, y down, z ahead.
  [[nodiscard]] Eigen::Vector3f PointOf(int row, int strip, double nearness) const;

  // The frame at the working size and without distortion.
  [[nodiscard]] cv::Mat3b Pinhole(const cv::Mat3b& bgr) const;

  // Takes a level ray to a pixel of `Pinhole`, for a camera that is also turned by `yaw_rad`.
  [[nodiscard]] Eigen::Matrix3d PinholeFromRay(Lean lean, double yaw_rad = 0) const;

  // 255 at the level pixels that the real camera does not see.
  [[nodiscard]] const cv::Mat1b& blind() const { return blind_; }

  // The place in the level image of each pixel in the zone's region.
  [[nodiscard]] cv::Mat2f RegionInLevel(Lean lean) const;
  [[nodiscard]] cv::Rect region() const { return region_; }

 private:
  Intrinsics pinhole_;
  Eigen::Matrix3d camera_from_level_;
  cv::Mat2f undistortion_;  // Empty without distortion.
  cv::Rect region_;
  cv::Mat2f region_in_pinhole_;
  cv::Mat1b blind_;
  cv::Size size_;
  int horizon_row_ = 0;
  double centre_col_ = 0;
  double focal_px_ = 0;
  double height_m_ = 0;
  double least_nearness_ = 0;
};

// Resamples `image` into the level camera. Pixels that it does not hold repeat its border, or take
// the value `outside` if there is one.
[[nodiscard]] cv::Mat WarpToLevel(const LevelCamera& camera, const cv::Mat& image,
                                  const Eigen::Matrix3d& image_from_ray,
                                  std::optional<double> outside = std::nullopt);

}  // namespace stepbench
