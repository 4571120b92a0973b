#include "bench/scoring/answer_key.h"

#include "bench/scoring/stretches.h"
#include "tests/support.h"

namespace stepbench {
namespace {

// A 320x240 frame, so the tolerance is 3 px. Rows 100 to 109 are a riser in ten stretches, and the
// scored rows are 90 to 199.
FrameTruth RiserTruth() {
  const cv::Size size(320, 240);
  FrameTruth truth{cv::Mat1b(size, kGround), cv::Mat1w::zeros(size), cv::Mat1b::zeros(size),
                   cv::Mat1b::zeros(size)};
  truth.labels.rowRange(0, 100) = kStepTop;
  truth.labels.rowRange(100, 110) = kRiser;
  truth.scored.rowRange(90, 200) = 255;
  for (int col = 0; col < 320; ++col) {
    truth.target.col(col).rowRange(100, 110) = 1 + col / 32;
  }
  return truth;
}

cv::Mat1b Marked(cv::Rect area, int score = 255) {
  cv::Mat1b image = cv::Mat1b::zeros(240, 320);
  image(area) = score;
  return image;
}

FrameRecord Scored(const FrameTruth& truth, Task task, const cv::Mat1b& score) {
  const AnswerKey key(truth, task);
  FrameRecord record;
  key.CountPixels(score, record);
  Stretches(truth).Count(score, record);
  return record;
}

// Rows of true positives, rows of false positives, and stretches found.
std::array<double, 3> ScoreOfRows(Task task, int top, int rows) {
  const FrameRecord record = Scored(RiserTruth(), task, Marked({0, top, 320, rows}));
  return {record.pixels.true_positives[kDefaultThreshold] / 320.0,
          record.pixels.false_positives[kDefaultThreshold] / 320.0,
          1.0 * record.stretches_found[kDefaultThreshold]};
}

using testing::ElementsAre;

TEST(AnswerKey, StepEdgeScoresFollowFromArithmetic) {
  EXPECT_THAT(ScoreOfRows(Task::kStepEdge, 100, 10), ElementsAre(10, 0, 10));  // Perfect.
  EXPECT_THAT(ScoreOfRows(Task::kStepEdge, 0, 1), ElementsAre(0, 0, 0));       // Nothing scored.
  EXPECT_THAT(ScoreOfRows(Task::kStepEdge, 0, 240), ElementsAre(16, 94, 10));  // Everything.
  EXPECT_THAT(ScoreOfRows(Task::kStepEdge, 112, 10), ElementsAre(1, 9, 10));   // Just in tolerance.
  EXPECT_THAT(ScoreOfRows(Task::kStepEdge, 113, 10), ElementsAre(0, 10, 0));   // Just out.
  const FrameRecord record = Scored(RiserTruth(), Task::kStepEdge, Marked({0, 100, 94, 1}));
  EXPECT_EQ(record.stretches, 10);
  EXPECT_EQ(record.stretches_found[kDefaultThreshold], 4);  // Column 93 reaches column 96.
  EXPECT_EQ(record.pixels.others, 100 * 320);
  EXPECT_EQ(record.strict_pixels.truths, 13 * 320);
}

TEST(AnswerKey, ObstacleScoresIgnoreTheTopAndTheBoundary) {
  EXPECT_THAT(ScoreOfRows(Task::kObstacle, 100, 10), ElementsAre(8, 0, 10));
  EXPECT_THAT(ScoreOfRows(Task::kObstacle, 0, 240), ElementsAre(8, 89, 10));
  EXPECT_THAT(ScoreOfRows(Task::kObstacle, 105, 10), ElementsAre(4, 4, 10));
  const FrameRecord record = Scored(RiserTruth(), Task::kObstacle, Marked({0, 0, 320, 240}));
  EXPECT_EQ(record.pixels.truths, 8 * 320);
  EXPECT_EQ(record.strict_pixels.false_positives[kDefaultThreshold], 100 * 320);
}

TEST(AnswerKey, AThinObstacleIsNotLostInItsBoundary) {
  FrameTruth truth = RiserTruth();
  truth.labels.rowRange(150, 152) = kObstacle;
  EXPECT_EQ(Scored(truth, Task::kObstacle, Marked({0, 0, 1, 1})).pixels.truths, (8 + 2) * 320);
}

TEST(AnswerKey, PositivesStartAt128) {
  EXPECT_EQ(Scored(RiserTruth(), Task::kStepEdge, Marked({0, 100, 320, 1}, 128))
                .stretches_found[kDefaultThreshold],
            10);
  const ByThreshold found =
      Scored(RiserTruth(), Task::kStepEdge, Marked({0, 100, 320, 1}, 127)).stretches_found;
  EXPECT_EQ(found[kDefaultThreshold], 0);
  EXPECT_EQ(found[kDefaultThreshold - 1], 10);
}

TEST(AnswerKey, BackdropFindsNothingAndOtherObstaclesAreIgnored) {
  FrameTruth truth = RiserTruth();
  truth.labels.rowRange(0, 100) = kBackdrop;
  truth.labels.rowRange(150, 160) = kObstacle;
  EXPECT_EQ(
      Scored(truth, Task::kStepEdge, Marked({0, 99, 320, 1})).stretches_found[kDefaultThreshold],
      0);
  EXPECT_EQ(Scored(truth, Task::kStepEdge, Marked({0, 146, 320, 18}))
                .pixels.false_positives[kDefaultThreshold],
            2 * 320);
}

// The lip is row 100. The rows above it see what lies far beyond the range.
FrameTruth DropTruth(Label beyond) {
  FrameTruth truth = RiserTruth();
  truth.labels.rowRange(0, 100) = beyond;
  truth.labels.rowRange(100, 110) = kGround;
  truth.target.rowRange(101, 110) = 0;
  truth.lips.row(100) = 255;
  truth.scored.rowRange(0, 100) = 0;
  return truth;
}

TEST(AnswerKey, AMarkJustPastALipCountsByWhereTheEdgeIs) {
  for (const Label beyond : {kGround, kNothing, kBackdrop}) {
    const FrameRecord record = Scored(DropTruth(beyond), Task::kStepEdge, Marked({0, 97, 320, 2}));
    EXPECT_EQ(record.stretches_found[kDefaultThreshold], 10);
    EXPECT_EQ(record.pixels.true_positives[kDefaultThreshold], 2 * 320);
  }
  const FrameRecord far = Scored(DropTruth(kGround), Task::kStepEdge, Marked({0, 90, 320, 7}));
  EXPECT_EQ(far.stretches_found[kDefaultThreshold], 0);
  EXPECT_EQ(far.pixels.false_positives[kDefaultThreshold], 0);
}

TEST(AnswerKey, MarkingTheWallPastADropDoesNotFindTheDrop) {
  EXPECT_EQ(Scored(DropTruth(kBackdrop), Task::kStepEdge, Marked({0, 50, 320, 50}))
                .stretches_found[kDefaultThreshold],
            0);
}

TEST(AnswerKey, AFalseStopNeedsABlobOfTheTolerancesAreaOnGround) {
  FrameTruth truth = RiserTruth();
  truth.labels(cv::Rect(200, 150, 40, 40)) = kObstacle;
  const AnswerKey key(truth, Task::kStepEdge);
  const auto stops = [&](const cv::Mat1b& score) { return key.HasBlob(key.Unexplained(score)); };
  EXPECT_TRUE(stops(Marked({0, 150, 29, 1})));  // 9 pi is 28.3.
  EXPECT_FALSE(stops(Marked({0, 150, 28, 1}) | Marked({0, 160, 28, 1})));
  EXPECT_FALSE(stops(Marked({200, 150, 40, 40})));
  EXPECT_FALSE(stops(Marked({0, 210, 40, 20})));
}

}  // namespace
}  // namespace stepbench
