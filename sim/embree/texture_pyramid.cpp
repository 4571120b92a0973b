#include "sim/embree/texture_pyramid.h"

#include <bit>

#include <opencv2/imgproc.hpp>

#include "core/cache.h"

namespace stepbench {
namespace {

TexturePyramid BuildPyramid(const Texture& texture) {
  constexpr unsigned kLargestSide = 2048;
  const unsigned longest = std::max(texture.rgb.rows, texture.rgb.cols);
  const int side = static_cast<int>(std::min(std::bit_ceil(longest), kLargestSide));
  TexturePyramid pyramid{.log2_side = std::countr_zero(static_cast<unsigned>(side)),
                         .texels = std::vector<std::int32_t>(2 * side * side)};
  cv::Mat3w level = texture.rgb;
  for (int s = side; s >= 1; s /= 2) {
    cv::Mat3w smaller;
    cv::resize(level, smaller, {s, s}, 0, 0, cv::INTER_AREA);
    level = smaller;
    for (int i = 0; i < s * s; ++i) {
      std::uint32_t packed = 0;
      for (int c = 0; c < 3; ++c) {
        const std::uint32_t value = (level[0][i][c] * TexturePyramid::kMaxima[c] + 32767) / 65535;
        packed |= value << TexturePyramid::kShifts[c];
      }
      pyramid.texels[s * s + i] = static_cast<std::int32_t>(packed);
    }
  }
  return pyramid;
}

}  // namespace

std::shared_ptr<const TexturePyramid> PyramidOf(const std::shared_ptr<const Texture>& texture) {
  static Cache<std::shared_ptr<const Texture>, TexturePyramid> cache(/*capacity=*/512);
  return cache.Get(texture, [&] { return BuildPyramid(*texture); });
}

}  // namespace stepbench
