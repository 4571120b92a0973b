#pragma once

#include <cstdint>
#include <vector>

#include <opencv2/core.hpp>

namespace stepbench {

// An 8-bit image as runs of equal pixels, row after row. A mask shrinks a thousandfold, in a tenth
// of the time that PNG takes.
struct PackedImage {
  cv::Size size;
  std::vector<std::uint32_t> runs;  // Length x 256 + value.

  [[nodiscard]] static PackedImage Of(const cv::Mat1b& image);
  [[nodiscard]] cv::Mat1b Unpack() const;
};

}  // namespace stepbench
