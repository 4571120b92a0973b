#include "core/packed_image.h"

#include <algorithm>

namespace stepbench {

PackedImage PackedImage::Of(const cv::Mat1b& image) {
  constexpr std::ptrdiff_t kLongestRun = (1 << 24) - 1;
  const cv::Mat1b whole = image.isContinuous() ? image : image.clone();
  PackedImage packed{.size = image.size()};
  const uchar* const last = whole.data + whole.total();
  for (const uchar* start = whole.data; start != last;) {
    const uchar* end = std::find_if(start, start + std::min(last - start, kLongestRun),
                                    [&](uchar value) { return value != *start; });
    packed.runs.push_back(static_cast<std::uint32_t>((end - start) * 256 + *start));
    start = end;
  }
  return packed;
}

cv::Mat1b PackedImage::Unpack() const {
  cv::Mat1b image = cv::Mat1b::zeros(size);
  uchar* next = image.data;
  for (const std::uint32_t run : runs) {
    next = std::fill_n(next, std::min<std::ptrdiff_t>(run / 256, image.dataend - next), run % 256);
  }
  return image;
}

}  // namespace stepbench
