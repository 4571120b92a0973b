#pragma once

// Simulated detectors whose minimum height is known.

#include <algorithm>
#include <array>
#include <cmath>
#include <string_view>
#include <vector>

#include "core/random.h"
#include "reports/analysis/height_fit.h"

namespace stepbench {

// A logistic rise that passes 90% at `h90_m`.
struct KnownCurve {
  std::string_view name;
  double scale_m = 0;
  double ceiling = 1;
  double falls_after_m = 1;  // Above h90.
  double h90_m = 0;
  bool paired = false;  // A scene that is hard at one height is as hard at all.

  [[nodiscard]] double RateAt(double height_m) const {
    constexpr double kFallPerM = 10;
    const double rise =
        ceiling / (1 + (ceiling / 0.9 - 1) * std::exp((h90_m - height_m) / scale_m));
    return rise - kFallPerM * std::max(0.0, height_m - h90_m - falls_after_m);
  }

  [[nodiscard]] HeightTrial Play(const Random& random, double height_m, int trial) const {
    Random luck = random.Fork(trial).Fork(paired ? 0 : std::llround(height_m * 1e6));
    return {height_m, trial, {luck.Chance(RateAt(height_m)), false, false}};
  }

  // On the standard suites' heights.
  [[nodiscard]] MinHeight FitOnGrid(const Random& random, int trials) const {
    std::vector<HeightTrial> played;
    for (int height_cm = 2; height_cm <= 20; height_cm += 2) {
      for (int trial = 0; trial < trials; ++trial) {
        played.push_back(Play(random, height_cm / 100.0, trial));
      }
    }
    return FitMinHeight(played).value();
  }

  // The truth is always within the tested range, so any other status is wrong.
  [[nodiscard]] bool IsCoveredBy(const MinHeight& fit) const {
    return fit.status == HeightStatus::kMeasured && fit.low_m.value_or(0) <= h90_m &&
           h90_m <= fit.high_m.value_or(1);
  }

  [[nodiscard]] KnownCurve PlacedAtRandom(const Random& random, bool is_paired) const {
    KnownCurve curve = *this;
    curve.h90_m = random.Fork("h90").Uniform(0.05, 0.13);
    curve.paired = is_paired;
    return curve;
  }
};

inline constexpr std::array<KnownCurve, 5> kKnownCurves = {
    {{.name = "all-or-nothing", .scale_m = 1e-6},
     {.name = "steep", .scale_m = 0.003},
     {.name = "shallow", .scale_m = 0.015},
     {.name = "lapses", .scale_m = 0.003, .ceiling = 0.96},
     {.name = "falling", .scale_m = 0.003, .falls_after_m = 0.04}}};

}  // namespace stepbench
