#include "tests/property.h"

#include "bench/hosts/detector_list.h"
#include "bench/scoring/answer_key.h"
#include "bench/scoring/stretches.h"
#include "reports/analysis/outcome.h"

namespace stepbench {
namespace {

constexpr int kCaseWidthPx = 160;
constexpr int kCaseHeightPx = 120;

cv::Rect AnyBox(Random& random) {
  const int left = random.Below(kCaseWidthPx);
  const int top = random.Below(kCaseHeightPx);
  return {left, top, 1 + random.Below(kCaseWidthPx - left), 1 + random.Below(kCaseHeightPx - top)};
}

// Boxes of every label, and over them a riser in stretches of 8 px.
FrameTruth AnyTruth(Random& random) {
  const cv::Size size(kCaseWidthPx, kCaseHeightPx);
  FrameTruth truth{cv::Mat1b(size, kGround), cv::Mat1w::zeros(size), cv::Mat1b::zeros(size),
                   cv::Mat1b::zeros(size)};
  for (const int label : {kBackdrop, kStepTop, kObstacle}) {
    truth.labels(AnyBox(random)) = label;
  }
  const cv::Rect riser = AnyBox(random);
  truth.labels(riser) = kRiser;
  truth.scored(riser | AnyBox(random)) = 255;
  for (int col = 0; col < riser.width; ++col) {
    truth.target(riser).col(col) = 1 + col / 8;
  }
  return truth;
}

cv::Mat1b AnyScore(Random& random) {
  cv::Mat1b score = cv::Mat1b::zeros(kCaseHeightPx, kCaseWidthPx);
  for (int count = random.Below(5); count > 0; --count) {
    score(AnyBox(random)) = random.Below(256);
  }
  return score;
}

FrameRecord RecordOfScore(const FrameTruth& truth, Task task, const cv::Mat1b& score) {
  FrameRecord record;
  AnswerKey(truth, task).CountPixels(score, record);
  Stretches(truth).Count(score, record);
  return record;
}

TEST(Property, MorePositivesOrALowerThresholdNeverLowerRecall) {
  ForAll(100, [](Random& random) {
    const FrameTruth truth = AnyTruth(random);
    const Task task = random.Pick({Task::kStepEdge, Task::kObstacle});
    const cv::Mat1b score = AnyScore(random);
    const FrameRecord fewer = RecordOfScore(truth, task, score);
    const FrameRecord more = RecordOfScore(truth, task, score + AnyScore(random));
    for (int threshold = 0; threshold < kThresholdCount; ++threshold) {
      const Share recall = SharesOf(fewer, task, threshold).recall;
      EXPECT_LE(recall.count, recall.total);
      EXPECT_EQ(SharesOf(more, task, threshold).recall.total, recall.total);
      EXPECT_GE(SharesOf(more, task, threshold).recall.count, recall.count);
      EXPECT_GE(SharesOf(fewer, task, std::max(threshold - 1, 0)).recall.count, recall.count);
    }
  });
}

TEST(Property, CountsOfAMaskAndItsInverseAddUpToThoseOfTheFrame) {
  ForAll(100, [](Random& random) {
    const FrameTruth truth = AnyTruth(random);
    const Task task = random.Pick({Task::kStepEdge, Task::kObstacle});
    const cv::Mat1b score = AnyScore(random);
    const FrameRecord marked = RecordOfScore(truth, task, score);
    const FrameRecord rest = RecordOfScore(truth, task, ~score);
    const auto positives = [](const PixelCounts& counts) {
      return counts.true_positives[kDefaultThreshold] + counts.false_positives[kDefaultThreshold];
    };
    EXPECT_EQ(positives(marked.pixels) + positives(rest.pixels),
              marked.pixels.truths + marked.pixels.others);
    EXPECT_EQ(positives(marked.strict_pixels),
              cv::countNonZero((score >= kPositiveScore) & truth.scored));
    EXPECT_EQ(marked.strict_pixels.truths + marked.strict_pixels.others,
              cv::countNonZero(truth.scored));
    EXPECT_GE(marked.stretches_found[kDefaultThreshold] + rest.stretches_found[kDefaultThreshold],
              marked.stretches);
  });
}

TEST(Property, AnyKeySurvivesASavedSuite) {
  ForAll(500, [](Random& random) {
    const std::string key = "detector." + AnyText(random);
    EXPECT_EQ(Settings::FromToml(TomlKey(key) + " = 1", "suite.toml").all().at(0).key, key);
  });
}

}  // namespace
}  // namespace stepbench
