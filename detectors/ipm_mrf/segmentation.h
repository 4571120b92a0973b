#pragma once

#include <array>

#include "detectors/ipm_mrf/appearance.h"

namespace stepbench {

// Eq. 12, as each pixel's cost as floor less its cost as obstacle.
[[nodiscard]] cv::Mat1f UnaryPreference(const Appearance& roi, const LevelTable& floor_density,
                                        const LevelTable& obstacle_density);

// Eq. 13, as the links of a `GridEnergy`.
[[nodiscard]] std::array<cv::Mat1f, 4> SmoothnessLinks(const cv::Mat1b& grey,
                                                       const SegmentationOptions& options);

// The end of section 5.2: opens the mask, and keeps the groups that hold a flagged pixel.
[[nodiscard]] cv::Mat1b RemoveFalsePositives(const cv::Mat1b& obstacle, const cv::Mat1b& flagged,
                                             const SegmentationOptions& options);

}  // namespace stepbench
