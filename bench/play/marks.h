#pragma once

#include "bench/prediction.h"

// Marks are points on the floor, in the base's axes, to which the robot must not drive.
namespace stepbench {

using Marks = std::vector<Eigen::Vector2f>;

// Turns a keep-out answer's grid into points, and draws them all as its score image. An answer that
// is nonsense becomes a failed frame.
void SettleMarks(const Calibration& calibration, Prediction& prediction);

// What a robot would make of a score image, with no more than the detector knew. `depth` is null
// unless it read that.
[[nodiscard]] Marks MarksOfMask(const cv::Mat1b& score, const DepthImage* depth,
                                const Calibration& calibration);

}  // namespace stepbench
