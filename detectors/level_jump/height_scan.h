#pragma once

#include <array>

#include <Eigen/Geometry>
#include <opencv2/core.hpp>

#include "core/frame.h"
#include "core/zone.h"

namespace stepbench {

// Edges are followed in strips of this many scan lines.
inline constexpr int kStripLines = 8;

// Widens the zone's range, so that noise does not cut up an edge that lies at its end.
inline constexpr double kRangeMargin = 1.1;

// A depth frame as heights, on a grid of coarser cells. Each row of its images is a scan line: a
// row of the frame or, if `transposed`, a column. Points are (place along a line, line).
struct HeightScan {
  cv::Mat1f height_m;  // Against gravity, from the ground under the camera. NaN without depth.
  cv::Mat1f depth_m;
  cv::Mat1b sought;  // Where an edge may be: in or near the zone, and under the horizon.
  bool transposed = false;
  int cell_px = 1;
  Intrinsics camera;  // Of the frame.
  Eigen::Vector3d down_in_camera;
  double camera_height_m = 0;

  [[nodiscard]] int Strips() const { return height_m.rows / kStripLines; }
  [[nodiscard]] float FocalCells() const { return static_cast<float>(camera.fy_px / cell_px); }
  [[nodiscard]] cv::Point2f Pixel(cv::Point2f point) const;
  [[nodiscard]] Eigen::Vector3d Ray(cv::Point2f point) const;
};

// By rows and by columns. Cells average inverse depth, which keeps planes flat, and are as many
// pixels wide as brings the focal length nearest to `focal_cells`.
[[nodiscard]] std::array<HeightScan, 2> ScanHeights(const Frame& frame,
                                                    const Calibration& calibration,
                                                    const Zone& zone, double focal_cells);

}  // namespace stepbench
