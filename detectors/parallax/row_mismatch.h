#pragma once

#include <span>

namespace stepbench {

inline constexpr int kWidestRowPx = 2048;

// A row of an earlier level image can be read this far past either end.
inline constexpr int kRowPaddingPx = 32;

// One row of the present image, and where a surface puts it in an earlier one.
struct RowMatch {
  const float* present;
  const float* upper;  // The two earlier rows that it falls between. NaN where nothing was seen.
  const float* lower;
  float down;       // From `upper` to `lower`.
  float first_col;  // Where column 0 falls.
  float shrink;     // Earlier columns for each present one; at most 1.
};

// For each strip of four columns, the sum over its pixels and the matches of x / (1 + x), where x
// is the squared difference times `weight`. The width is a multiple of 16.
void RowMismatch(std::span<const RowMatch> matches, std::span<const float> weight, float* strips);

}  // namespace stepbench
