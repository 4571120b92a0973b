#include "sim/embree/texture_pyramid.h"

#include <bit>

#include <opencv2/imgproc.hpp>

#include "core/cache.h"

namespace stepbench {
namespace {

std::int32_t PackTexel(const cv::Vec3w& rgb) {
  std::uint32_t packed = 0;
  for (int c = 0; c < 3; ++c) {
    packed |= (rgb[c] * TexturePyramid::kMaxima[c] + 32767U) / 65535 << TexturePyramid::kShifts[c];
  }
  return static_cast<std::int32_t>(packed);
}

void StoreLevel(const cv::Mat3w& level, TexturePyramid& pyramid) {
  const int side = level.rows;
  cv::Mat2i pairs(
      side, side + 1,
      reinterpret_cast<cv::Vec2i*>(pyramid.texels.data()) + TexturePyramid::FirstPair(side));
  for (int row = 0; row < side; ++row) {
    const cv::Vec3w* rgb = level[row];
    cv::Vec2i* own = pairs[row];
    cv::Vec2i* above = pairs[(row + side - 1) % side];
    for (int col = 0; col <= side; ++col) {
      own[col][0] = above[col][1] = PackTexel(rgb[col & (side - 1)]);
    }
  }
}

TexturePyramid BuildPyramid(const Texture& texture) {
  constexpr unsigned kLargestSide = 2048;
  const unsigned longest = std::max(texture.rgb.rows, texture.rgb.cols);
  const int side = static_cast<int>(std::min(std::bit_ceil(longest), kLargestSide));
  TexturePyramid pyramid{
      .log2_side = std::countr_zero(static_cast<unsigned>(side)),
      .texels = std::vector<std::int32_t>(2 * TexturePyramid::FirstPair(2 * side))};
  cv::Mat3w level = texture.rgb;
  for (int s = side; s >= 1; s /= 2) {
    cv::resize(level, level, {s, s}, 0, 0, cv::INTER_AREA);
    StoreLevel(level, pyramid);
  }
  return pyramid;
}

}  // namespace

std::shared_ptr<const TexturePyramid> PyramidOf(const std::shared_ptr<const Texture>& texture) {
  static Cache<std::shared_ptr<const Texture>, TexturePyramid> cache(/*capacity=*/512);
  return cache.Get(texture, [&] { return BuildPyramid(*texture); });
}

}  // namespace stepbench
