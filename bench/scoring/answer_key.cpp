#include "bench/scoring/answer_key.h"

#include <cmath>

#include <opencv2/imgproc.hpp>

#include "bench/scoring/tolerance.h"
#include "core/units.h"

namespace stepbench {
namespace {

struct TaskMasks {
  cv::Mat1b truth;
  cv::Mat1b correct;
  cv::Mat1b ignored;
  cv::Mat1b strict_truth;
  cv::Mat1b in_reach;
};

TaskMasks StepEdgeMasks(const FrameTruth& frame, const cv::Mat1b& disc) {
  TaskMasks masks{.truth = (frame.labels == kRiser) | frame.lips};
  masks.correct = Dilated(masks.truth, disc);
  masks.ignored = Dilated(frame.labels == kObstacle, disc) & ~masks.correct;
  // The patch paper calls a pixel a step if there is one in the 4x4 centre of its patch.
  masks.strict_truth = Dilated(masks.truth, cv::Mat1b::ones(4, 4), {1, 1});
  // Just past a lip, a pixel sees ground that may be far beyond the range.
  masks.in_reach = frame.scored | Dilated(frame.lips & frame.scored, disc);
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
          .strict_truth = truth,
          .in_reach = frame.scored};
}

// Marks are judged in metres. Their picture is only coloured by this, or scored where there are
// nothing but labels.
TaskMasks KeepOutMasks(const FrameTruth& frame, const cv::Mat1b& disc) {
  const cv::Mat1b truth = frame.keep_out.empty()
                              ? (frame.labels != kGround) & (frame.labels != kNothing)
                              : frame.keep_out | frame.lips;
  const cv::Mat1b edge = truth & ((frame.target > 0) | frame.lips);
  return {.truth = edge,
          .correct = Dilated(truth, disc),
          .ignored = cv::Mat1b::zeros(truth.size()),
          .strict_truth = truth,
          .in_reach = frame.scored};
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

AnswerKey::AnswerKey(const FrameTruth& truth, Task task) : labels_(truth.labels) {
  const cv::Mat1b disc = ToleranceDisc(labels_.size());
  const TaskMasks masks = task == Task::kStepEdge   ? StepEdgeMasks(truth, disc)
                          : task == Task::kObstacle ? ObstacleMasks(truth)
                                                    : KeepOutMasks(truth, disc);
  roles_ = (truth.scored & kScored) | (masks.ignored & kIgnored) | (masks.truth & kTruth) |
           (masks.correct & kCorrect) | (masks.strict_truth & kStrictTruth) |
           (masks.in_reach & ~masks.ignored & kCounted);
}

void AnswerKey::CountPixels(const cv::Mat1b& score, FrameRecord& record) const {
  std::array<ScoreHistogram, 2 * kCounted> by_role = {};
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
    if (is(kCounted)) {
      Tally(by_role[role], is(kCorrect), is(kTruth), record.pixels);
    }
  }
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
