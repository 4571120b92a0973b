#include "bench/scoring/stretches.h"

#include <algorithm>
#include <map>

#include "bench/scoring/tolerance.h"

namespace stepbench {

Stretches::Stretches(const FrameTruth& truth) {
  const cv::Mat1w& target = truth.distant_target.empty() ? truth.target : truth.distant_target;
  const cv::Mat1b disc = ToleranceDisc(target.size());
  box_ = Around(target > 0, disc);
  if (box_.empty()) {
    return;
  }
  const cv::Mat1b backdrop = truth.labels(box_) == kBackdrop;
  backdrop_ = PackedImage::Of(backdrop);
  if (const cv::Mat1b past_lip = backdrop & Dilated(truth.lips(box_), disc);
      cv::countNonZero(past_lip) > 0) {
    past_lip_ = PackedImage::Of(past_lip);
  }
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

// Past a deep drop there may be only a wall to see. A line along the lip then marks the edge, but
// marks that go on up the wall mark the wall.
cv::Mat1b Stretches::MarksOfHazard(const cv::Mat1b& score, const cv::Mat1b& disc) const {
  const cv::Mat1b backdrop = backdrop_.Unpack();
  cv::Mat1b marks = score(box_) & ~backdrop;
  if (!past_lip_.runs.empty()) {
    const cv::Mat1b past_lip = past_lip_.Unpack();
    const cv::Mat1b of_wall =
        Dilated(score(box_) & backdrop & ~past_lip, cv::Mat1b::ones(disc.size() + cv::Size(2, 2)));
    score(box_).copyTo(marks, past_lip & (of_wall < kPositiveScore));
  }
  return marks;
}

void Stretches::Count(const cv::Mat1b& score, FrameRecord& record) const {
  record.stretches_found = {};
  std::map<int, uchar> best;
  if (!runs_.empty()) {
    const cv::Mat1b disc = ToleranceDisc(score.size());
    const cv::Mat1b nearby = Dilated(MarksOfHazard(score, disc), disc);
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
