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
  cv::Mat1i texels(side, side + 1, &pyramid.texels[TexturePyramid::FirstTexel(side)]);
  for (int row = 0; row < side; ++row) {
    std::transform(level[row], level[row] + side, texels[row], PackTexel);
    texels(row, side) = texels(row, 0);
  }
}

TexturePyramid BuildPyramid(const Texture& texture) {
  constexpr unsigned kLargestSide = 2048;
  const unsigned longest = std::max(texture.rgb.rows, texture.rgb.cols);
  const int side = static_cast<int>(std::min(std::bit_ceil(longest), kLargestSide));
  TexturePyramid pyramid{.log2_side = std::countr_zero(static_cast<unsigned>(side)),
                         .texels = std::vector<std::int32_t>(TexturePyramid::FirstTexel(2 * side))};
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
  return texture ? cache.Get(texture, [&] { return BuildPyramid(*texture); }) : nullptr;
}

}  // namespace stepbench
