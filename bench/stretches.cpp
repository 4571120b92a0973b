#include "bench/stretches.h"

#include <algorithm>
#include <map>

#include "bench/tolerance.h"

namespace stepbench {

Stretches::Stretches(const FrameTruth& truth) {
  const bool distant = !truth.distant_target.empty();
  const cv::Mat1w& target = distant ? truth.distant_target : truth.target;
  box_ = Around(target > 0, ToleranceDisc(target.size()));
  if (box_.empty()) {
    return;
  }
  const cv::Mat1b not_backdrop = truth.labels(box_) != kBackdrop;
  counted_ = PackedImage::Of(distant ? not_backdrop : cv::Mat1b(not_backdrop & truth.scored(box_)));
  for (int row = 0; row < box_.height; ++row) {
    const std::uint16_t* const first = target[box_.y + row] + box_.x;
    for (const std::uint16_t* start = first; start != first + box_.width;) {
      const std::uint16_t* end =
          std::find_if(start, first + box_.width, [&](int stretch) { return stretch != *start; });
      if (*start != 0) {
        runs_.push_back(
            {{static_cast<int>(start - first), row, static_cast<int>(end - start), 1}, *start});
      }
      start = end;
    }
  }
}

void Stretches::Count(const cv::Mat1b& score, FrameRecord& record) const {
  record.stretches_found = {};
  std::map<int, uchar> best;
  if (!runs_.empty()) {
    const cv::Mat1b nearby = Dilated(score(box_) & counted_.Unpack(), ToleranceDisc(score.size()));
    for (const auto& [pixels, stretch] : runs_) {
      const uchar* start = &nearby(pixels.tl());
      best[stretch] = std::max(best[stretch], *std::max_element(start, start + pixels.width));
    }
  }
  record.stretches = static_cast<int>(best.size());
  for (const auto& [stretch, value] : best) {
    for (int threshold = 0; threshold < value / kThresholdStep; ++threshold) {
      ++record.stretches_found[threshold];
    }
  }
}

}  // namespace stepbench
