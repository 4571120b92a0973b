#pragma once

#include <optional>

#include <opencv2/core.hpp>

#include "core/frame.h"

namespace stepbench {

// How far ahead of the camera a pixel sees the floor; infinity at or above the horizon.
[[nodiscard]] double FloorAheadM(const Calibration& calibration, const Eigen::Vector2d& pixel);

// Section 5.3 of the IPM paper: the floor distance under the lowest obstacle pixel of each column,
// a running median over columns, and the least of those. `origin` is the mask's place in the image.
[[nodiscard]] std::optional<double> ObstacleDistanceM(const Calibration& calibration,
                                                      const cv::Mat1b& obstacle, cv::Point origin,
                                                      int median_columns);

}  // namespace stepbench
