#include "bench/answer_key.h"

#include <cmath>
#include <map>

#include <opencv2/imgproc.hpp>

#include "core/units.h"

namespace stepbench {
namespace {

cv::Mat1b Disc(double radius_px) {
  const int reach = static_cast<int>(radius_px + 1e-9);
  cv::Mat1b disc(2 * reach + 1, 2 * reach + 1);
  for (int row = 0; row < disc.rows; ++row) {
    for (int col = 0; col < disc.cols; ++col) {
      disc(row, col) = std::hypot(row - reach, col - reach) <= radius_px + 1e-9 ? 1 : 0;
    }
  }
  return disc;
}

// The box around a mask's pixels, with room for a kernel.
cv::Rect Around(const cv::Mat1b& mask, const cv::Mat& kernel) {
  const cv::Rect box = cv::boundingRect(mask);
  const cv::Rect image({}, mask.size());
  return box.empty() ? box : (box + kernel.size() * 2 - cv::Point(kernel.size())) & image;
}

cv::Mat1b Dilated(const cv::Mat1b& mask, const cv::Mat& kernel, cv::Point anchor = {-1, -1}) {
  cv::Mat1b grown = cv::Mat1b::zeros(mask.size());
  if (const cv::Rect box = Around(mask, kernel); !box.empty()) {
    cv::dilate(mask(box), grown(box), kernel, anchor);
  }
  return grown;
}

struct TaskMasks {
  cv::Mat1b truth;
  cv::Mat1b correct;
  cv::Mat1b ignored;
  cv::Mat1b strict_truth;
};

TaskMasks StepEdgeMasks(const FrameTruth& frame, const cv::Mat1b& disc) {
  TaskMasks masks{.truth = (frame.labels == kRiser) | frame.lips};
  masks.correct = Dilated(masks.truth, disc);
  masks.ignored = Dilated(frame.labels == kObstacle, disc) & ~masks.correct;
  // The patch paper calls a pixel a step if there is one in the 4x4 centre of its patch.
  masks.strict_truth = Dilated(masks.truth, cv::Mat1b::ones(4, 4), {1, 1});
  return masks;
}

TaskMasks ObstacleMasks(const FrameTruth& frame) {
  const cv::Mat1b truth = (frame.labels == kRiser) | (frame.labels == kObstacle);
  const cv::Mat1b square = cv::Mat1b::ones(3, 3);
  cv::Mat1b inside;
  cv::erode(truth, inside, square);
  // One pixel is forgiven on each side of an outline. A wire has no inside, so it all stays truth.
  const cv::Mat1b boundary =
      (Dilated(truth, square) & ~truth) | (Dilated(inside, square) & ~inside);
  return {.truth = truth,
          .correct = truth,
          .ignored = boundary | (frame.labels == kStepTop) | (frame.labels == kBackdrop),
          .strict_truth = truth};
}

// Counts by score / 16.
using ScoreHistogram = std::array<std::int32_t, kThresholdCount + 1>;

// Adds to each threshold's count the scores that reach it, and returns the count of all scores.
std::int32_t AddAtOrAbove(const ScoreHistogram& histogram, ByThreshold& counts) {
  std::int32_t sum = 0;
  for (int bin = kThresholdCount; bin > 0; --bin) {
    sum += histogram[bin];
    counts[bin - 1] += sum;
  }
  return sum + histogram[0];
}

void Tally(const ScoreHistogram& histogram, bool correct, bool truth, PixelCounts& counts) {
  (truth ? counts.truths : counts.others) +=
      AddAtOrAbove(histogram, correct ? counts.true_positives : counts.false_positives);
}

}  // namespace

double TolerancePx(cv::Size image) { return 0.0075 * std::hypot(image.width, image.height); }

AnswerKey::AnswerKey(const FrameTruth& truth, Task task)
    : labels_(truth.labels), target_(truth.target), disc_(Disc(TolerancePx(labels_.size()))) {
  const TaskMasks masks =
      task == Task::kStepEdge ? StepEdgeMasks(truth, disc_) : ObstacleMasks(truth);
  roles_ = (truth.scored & kScored) | (masks.ignored & kIgnored) | (masks.truth & kTruth) |
           (masks.correct & kCorrect) | (masks.strict_truth & kStrictTruth);
}

void AnswerKey::CountPixels(const cv::Mat1b& score, FrameRecord& record) const {
  std::array<ScoreHistogram, 2 * kStrictTruth> by_role = {};
  for (int row = 0; row < score.rows; ++row) {
    for (int col = 0; col < score.cols; ++col) {
      ++by_role[roles_(row, col)][score(row, col) / kThresholdStep];
    }
  }
  for (std::size_t role = 0; role < by_role.size(); ++role) {
    const auto is = [&](Role bit) { return (role & bit) != 0; };
    if (is(kScored)) {
      Tally(by_role[role], is(kStrictTruth), is(kStrictTruth), record.strict_pixels);
    }
    if (is(kScored) && !is(kIgnored)) {
      Tally(by_role[role], is(kCorrect), is(kTruth), record.pixels);
    }
  }
}

void AnswerKey::CountStretches(const cv::Mat1b& score, FrameRecord& record) const {
  const cv::Rect box = Around(target_ > 0, disc_);
  if (box.empty()) {
    return;
  }
  const cv::Mat1b counted = ((roles_(box) & kScored) != 0) & (labels_(box) != kBackdrop);
  const cv::Mat1b best_nearby = Dilated(score(box) & counted, disc_);
  std::map<int, uchar> best;
  for (int row = 0; row < box.height; ++row) {
    for (int col = 0; col < box.width; ++col) {
      if (const int stretch = target_(box.y + row, box.x + col); stretch != 0) {
        uchar& so_far = best[stretch];
        so_far = std::max(so_far, best_nearby(row, col));
      }
    }
  }
  ScoreHistogram histogram = {};
  for (const auto& [stretch, value] : best) {
    ++histogram[value / kThresholdStep];
  }
  record.stretches = AddAtOrAbove(histogram, record.stretches_found);
}

cv::Mat1b AnswerKey::Unexplained(const cv::Mat1b& score) const {
  const cv::Mat1b solid = (labels_ == kObstacle) | (labels_ == kBackdrop);
  return score & ~solid & ((roles_ & (kIgnored | kCorrect)) == 0);
}

bool AnswerKey::HasBlob(const cv::Mat1b& unexplained) const {
  const double least_area_px = kPi * Square(TolerancePx(labels_.size()));
  const cv::Mat1b positives = (unexplained >= kPositiveScore) & ((roles_ & kScored) != 0);
  if (cv::countNonZero(positives) < least_area_px) {
    return false;
  }
  cv::Mat components;
  cv::Mat1i stats;
  cv::Mat centroids;
  const int count = cv::connectedComponentsWithStats(positives, components, stats, centroids);
  return cv::countNonZero(stats.col(cv::CC_STAT_AREA).rowRange(1, count) >=
                          std::ceil(least_area_px)) > 0;
}

}  // namespace stepbench
