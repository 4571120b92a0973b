#pragma once

#include <array>
#include <vector>

#include "core/config/options.h"

namespace stepbench {

// A frame is compared with this many earlier ones, once the robot has driven far enough.
inline constexpr int kMostPairs = 3;

// Deviations of what the calibration and odometry say.
struct AlignmentPriors {
  double lean_deg = 0.3;
  double travel_share = 0.02;
};

// Costs are in units of one row of one strip that matches no earlier view.
struct SweepOptions {
  double noise_factor = 2.6;
  double slack_px = 0.28;
  double raised_cost = 0.02;
  double mirror_cost = 0.25;
  double memory_cost = 0.04;
};

// The cost of a change of surface at a strong colour edge, and where there is none.
using ChangeCosts = std::array<double, 2>;

struct StixelOptions {
  ChangeCosts foot = {0.2, 1.2};
  ChangeCosts top = {0.2, 0.6};
  ChangeCosts behind = {0.5, 3};
  ChangeCosts overhang = {4, 8};
  ChangeCosts sideways = {0.3, 1.3};
  double slant = 0.4;
};

struct ParallaxOptions {
  int max_width_px = 320;
  std::array<double, kMostPairs> baselines = {0.3, 0.7, 1.4};
  AlignmentPriors priors;
  SweepOptions sweep;
  StixelOptions stixels;

  void Declare(Options options);

  // Ascending.
  [[nodiscard]] std::vector<double> BaselinesM(double nearest_floor_m) const;
};

}  // namespace stepbench
