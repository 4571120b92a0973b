#pragma once

#include <cstdint>

#include <opencv2/core.hpp>

#include "core/random.h"

namespace stepbench {

// A frame's own stream, and one that all its sensor's frames share.
struct NoiseStreams {
  Random fresh;
  Random fixed;
  double persistence = 0;  // The share of the variance that comes from `fixed`.
};

// How one layer of noise hangs together across the image. All have a variance of 1.
struct NoiseShape {
  enum Kind : std::uint8_t {
    kBlotches,     // Nearly normal, with a correlation of exp(-(r / length)^2). 0 is white.
    kRowBands,     // A sawtooth down the image, with teeth about a length long.
    kColumnBands,  // The same across it.
  };
  Kind kind = kBlotches;
  double length_px = 0;
  double stretch = 1;  // How many times as long blotches are along rows as along columns.

  // Between two pixels so far apart along x (axis 0) or y. The two axes' multiply.
  [[nodiscard]] double Correlation(int axis, double lag_px) const;
};

// Adds `weight` times the noise.
void AddNoiseField(const NoiseShape& shape, float weight, const NoiseStreams& streams,
                   cv::Mat1f& field);

}  // namespace stepbench
