#include "detectors/parallax/parallax_options.h"

#include <algorithm>

namespace stepbench {
namespace {

void DeclarePriors(Options options, AlignmentPriors& priors) {
  options.Number("lean_deg", priors.lean_deg, {0.001, 3},
                 "How far the camera's pitch strays from its calibration");
  options.Number("travel_share", priors.travel_share, {0.0001, 1},
                 "Error of odometry, as a share of the travel");
}

void DeclareSweep(Options options, SweepOptions& sweep) {
  options.Number("noise_factor", sweep.noise_factor, {0.1, 100},
                 "Difference that is half a mismatch, in deviations of the floor's noise");
  options.Tunable({1.5, 8});
  options.Number("slack_px", sweep.slack_px, {0, 10}, "Shift of an edge that is half a mismatch");
  options.Tunable({0.1, 1});
  options.Number("raised_cost", sweep.raised_cost, {0, 1},
                 "Handicap of a raised level surface against the floor");
  options.Tunable({0.005, 0.1});
  options.Number("mirror_cost", sweep.mirror_cost, {0, 1},
                 "Handicap of a reflection or a drop, which count as floor");
  options.Tunable({0.03, 0.5});
  options.Number("memory_cost", sweep.memory_cost, {0, 1},
                 "Handicap of the floor where the last frame found an obstacle");
  options.Tunable({0.005, 0.1});
}

void DeclareStixels(Options options, StixelOptions& stixels) {
  options.Numbers("foot", stixels.foot, {0, 20},
                  "Cost of an upright surface's foot: at a colour edge, and elsewhere");
  options.Numbers("top", stixels.top, {0, 20}, "The same for the start of its level top");
  options.Numbers("behind", stixels.behind, {0, 20}, "The same for a jump to something farther");
  options.Numbers("overhang", stixels.overhang, {0, 20}, "The same for a jump to something nearer");
  options.Numbers("sideways", stixels.sideways, {0, 20}, "The same for a jump between strips");
  options.Number("slant", stixels.slant, {0, 20}, "Cost of leaning back by one step of distance");
  options.Tunable({0.05, 1});
}

}  // namespace

void ParallaxOptions::Declare(Options options) {
  options.Integer("max_width_px", max_width_px, {64, 1280}, "Wider frames are shrunk to this");
  options.Numbers("baselines", baselines, {0.01, 10},
                  "Travel since each earlier view, over the distance of the nearest floor");
  DeclarePriors(options.Section("priors"), priors);
  DeclareSweep(options.Section("sweep"), sweep);
  DeclareStixels(options.Section("stixels"), stixels);
}

std::vector<double> ParallaxOptions::BaselinesM(double nearest_floor_m) const {
  std::vector<double> baselines_m;
  baselines_m.reserve(baselines.size());
  for (const double share : baselines) {
    baselines_m.push_back(share * nearest_floor_m);
  }
  std::ranges::sort(baselines_m);
  return baselines_m;
}

}  // namespace stepbench
