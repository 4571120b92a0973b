#pragma once

#include <vector>

#include <opencv2/core.hpp>

#include "detectors/level_jump/height_scan.h"

namespace stepbench {

// The ground on each side of a cell is `length` cells, of which the nearest is `gap` away.
struct JumpScale {
  int gap = 1;
  int length = 3;

  // The weight of a side's `i`th cell in the slope of a straight line through the side.
  [[nodiscard]] float SlopeWeight(int i) const;
  // Its weight in that line's height at the middle of the gap.
  [[nodiscard]] float LevelWeight(int i) const;
};

// A robust standard deviation, as a function of depth.
class SpreadByDepth {
 public:
  struct Sample {
    float depth_m;
    float value;
  };

  SpreadByDepth() = default;
  explicit SpreadByDepth(std::vector<Sample> samples);

  [[nodiscard]] float At(float depth_m) const;

 private:
  std::vector<Sample> knots_;
  float far_power_ = 1;  // Of depth, by which the spread grows beyond the last knot.
};

// A scan made ready for filtering at any scale.
struct FilledScan {
  explicit FilledScan(const HeightScan& scan);

  cv::Mat1f height_m;  // With short holes bridged, so that a jump shows across a sensor's shadow.
  // Means over each strip's lines. Depth is NaN where nothing is sought.
  cv::Mat1f strip_height_m;
  cv::Mat1f strip_depth_m;
  cv::Mat1f ground_depth_m;  // The same, but NaN too on what stands well above the ground.
  SpreadByDepth level_noise_m;
};

// The widest hole, in cells, that an edge may hide in.
inline constexpr int kWidestHole = 20;

// A scan's jumps at one scale. The noise is that of a strip's mean, and is measured on the frame,
// so it takes in whatever correlation the sensor has.
struct JumpField {
  JumpScale scale;
  cv::Mat1f jump_m;  // The rise along the scan line; NaN where it is unknown.
  SpreadByDepth jump_noise_m;
  SpreadByDepth slope_noise_m;  // Of one side's rise from cell to cell.
  SpreadByDepth level_noise_m;  // Of the difference of two heights some way apart.
};

[[nodiscard]] JumpField FilterJumps(const FilledScan& scan, JumpScale scale);

// The standard deviation of a normal distribution, over the median of its absolute values.
inline constexpr float kStddevPerMedian = 1.4826F;

}  // namespace stepbench
