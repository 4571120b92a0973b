#pragma once

#include <array>
#include <optional>

#include <Eigen/Core>

#include "detectors/level_jump/chain_profile.h"

namespace stepbench {

// What counts as a step.
struct JumpRule {
  double min_height_m = 0.003;
  double max_height_m = 0.35;
  double max_slope_deg = 12;
  double min_length_m = 0.15;
  double min_deviations = 6.5;
};

// The ground across one link of an edge. "Near" is the camera's side.
struct CrossSection {
  EdgeLink link;
  int towards_far = 1;  // The direction along the scan.
  float jump_m = 0;  // Far less near, by the filter that found the edge if the edge fits its gap.
  float jump_noise_m = 0;
  float height_m = 0;  // The same, from ground that is clear of the sensor's blur.
  float near_level_m = 0;
  // The rise across the gap, less what one side's slope alone explains: for each side, and from the
  // first and the second cell of the sides. Beside a kink, a groove or another step, one is zero.
  std::array<float, 4> partial_jumps_m = {};
  // The rise of each side from cell to cell, along the scan and along the edge, as a share of the
  // most that level ground may have.
  Eigen::Vector2f near_tilt = Eigen::Vector2f::Zero();
  Eigen::Vector2f far_tilt = Eigen::Vector2f::Zero();
  float tilt_noise = 0;
  // Offsets from the link. A drop hides its foot, which is then at the lip.
  float foot = 0;
  float lip = 0;
  Eigen::Vector3d lip_in_camera = Eigen::Vector3d::Zero();
};

// Nothing where a side cannot be seen, or where the face between them is too tall for a step.
[[nodiscard]] std::optional<CrossSection> MeasureSection(const HeightScan& scan,
                                                         const JumpField& field,
                                                         const JumpRule& rule, const EdgeLink& link,
                                                         int index, ChainProfile& profile);

}  // namespace stepbench
