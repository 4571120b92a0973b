#pragma once

#include <array>

#include "bench/floors/recorded_floor.h"

// What a sensor makes of a flat floor, in figures that a real and a simulated one can share.
namespace stepbench {

// How far each pixel is from the floor's plane, in inverse depth.
struct FloorErrors {
  cv::Mat1f error;  // 0 where it is not counted.
  cv::Mat1b counted;
  cv::Mat1f nearness;  // The plane's own inverse depth.

  // Counts the floor within the zone.
  [[nodiscard]] static FloorErrors Of(const DepthImage& depth, const FloorView& floor,
                                      const Zone& zone, FloorView::Part least = FloorView::kClear);
  // Less the plane that fits them best, which a real sensor's would have taken for its mount.
  [[nodiscard]] FloorErrors Levelled() const;
  // What changed since an earlier frame, scaled to match frames that share nothing.
  [[nodiscard]] FloorErrors Since(const FloorErrors& earlier) const;
};

struct Spread {
  double count = 0;
  double sum_abs = 0;
  double sum_squares = 0;

  Spread& operator+=(const Spread& other);
  [[nodiscard]] double Mean() const { return count > 0 ? sum_abs / count : 0; }
  [[nodiscard]] double Rms() const { return count > 0 ? std::sqrt(sum_squares / count) : 0; }
};

// The cubes of the jumps between thin, long boxes. In their sum noise cancels, and the falls of a
// sawtooth's bands do not.
struct Falls {
  double count = 0;
  double sum = 0;
  double net = 0;    // The sum of the sizes of each frame's sum, for units that fall either way.
  double gross = 0;  // The sum of all their sizes.

  Falls& operator+=(const Falls& other);
  [[nodiscard]] bool AreBands() const { return std::abs(sum) > 0.3 * gross; }
  // How many times as high these bands are as the other's, or 1 if they are not that sharp.
  [[nodiscard]] double Over(const Falls& other) const;
};

// Errors are averaged in boxes of 1 to 64 pixels each way, and a bend is the second difference of
// three boxes in line. Bends are blind to the plane itself, and so to how it was fitted.
struct Roughness {
  static constexpr int kLevels = 7;
  static constexpr int kScales = 2 * kLevels * kLevels;
  static constexpr int kRanges = 6;

  struct Scale {
    int axis = 0;  // Along which the boxes lie: 0 for x.
    std::array<int, 2> levels;

    [[nodiscard]] static Scale At(int index) {
      return {index % 2, {index / 2 % kLevels, index / 2 / kLevels}};
    }
  };

  std::array<Spread, kScales> bends;
  std::array<Spread, kRanges> by_range;  // Of boxes of 4 and of 8 pixels, from far to near.
  std::array<Falls, 2> falls;            // Across x, and across y.
  Spread height_m;                       // Of single pixels, above the plane.

  // `nearness` is the span of inverse depth that the ranges share.
  [[nodiscard]] static Roughness Of(const FloorErrors& errors, const FloorView& floor,
                                    Range nearness);
  Roughness& operator+=(const Roughness& other);

  // Over the boxes of the levels from `first` to `last`.
  [[nodiscard]] double Peakedness(int first, int last) const;  // Root mean square over mean.
  [[nodiscard]] double Kept(const Roughness& changes, int first, int last) const;  // Of variance.
};

// How many frames pass before the floor's errors are new, but for what the sensor always keeps. If
// they never are, as with a camera that stands still, that is all of the frames.
[[nodiscard]] int FramesAlike(const RecordedFloor& floor);

}  // namespace stepbench
