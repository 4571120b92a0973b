// Every count that a row shows is the count that its figures used.

#include "reports/analysis/summary.h"
#include "tests/reports/records.h"
#include "tests/support.h"

namespace stepbench {
namespace {

FrameRecord FrameWithoutTruth(int index) { return {.index = index, .time_s = index / 5.0}; }

SummaryRow RowOf(std::vector<TrialRecord> records) {
  for (int trial = 0; TrialRecord & record : records) {
    record.trial = trial++;
    record.true_height_m = 0.02;
  }
  return Summarise(records).detectors.at(0).rows.at(0);
}

TrialRecord FoundTrial() { return TrialWith({FrameWith(0, 10)}, {FrameWith(0, 0)}); }

TEST(Counts, AHazardThatPassesBetweenTwoFramesIsMissed) {
  TrialRecord skipped = TrialWith({});
  skipped.skipped_over = true;
  TrialRecord found = FoundTrial();
  found.approach = {{.distance_m = 0.5, .found = true}};
  const SummaryRow row = RowOf({found, skipped, skipped, skipped});
  EXPECT_EQ(row.trials, 4);
  EXPECT_EQ(row.skipped_over, 3);
  EXPECT_EQ(row.detection_rate->value, 0.25);
  EXPECT_EQ(row.controls, 1);
  EXPECT_FALSE(row.first_detection.median_m);
}

TEST(Counts, ATrialWithoutTruthIsLeftOut) {
  const SummaryRow row = RowOf(
      {FoundTrial(), TrialWith({FrameWithoutTruth(0)}, {FrameWithoutTruth(0)}), TrialWith({})});
  EXPECT_EQ(row.trials, 1);
  EXPECT_EQ(row.without_truth, 2);
  EXPECT_EQ(row.detection_rate->value, 1);
  EXPECT_EQ(row.controls, 2);
  EXPECT_EQ(row.false_alarm_controls, 1);
}

TEST(Counts, AFrameWithoutTruthDoesNotSpoilItsTrial) {
  EXPECT_EQ(RowOf({TrialWith({FrameWith(0, 10), FrameWithoutTruth(1), FrameWith(2, 10)})})
                .detection_rate->value,
            1);
  EXPECT_EQ(RowOf({TrialWith({FrameWith(0, 10), FrameWithoutTruth(1), FrameWith(2, 0)})})
                .detection_rate->value,
            0);
}

TEST(Counts, AControlThatFailedIsNotCounted) {
  TrialRecord failed = FoundTrial();
  failed.control_frames.front().failure = "crashed";
  EXPECT_EQ(RowOf({FoundTrial(), failed}).controls, 1);
}

TEST(Counts, TheHeightsOfOneSceneDoNotNarrowTheNuisanceInterval) {
  std::vector<TrialRecord> records;
  for (int height = 0; height < 5; ++height) {
    for (int trial = 0; trial < 8; ++trial) {
      records.emplace_back(TrialWith({FrameWith(0, trial < 2 ? 10 : 0)}, {}, trial, height))
          .passable = true;
    }
  }
  const Estimate total = Summarise(records).detectors.at(0).total.nuisance_rate.value();
  EXPECT_DOUBLE_EQ(total.value, 0.25);
  EXPECT_DOUBLE_EQ(total.high, WilsonRate({2, 8})->high);
}

}  // namespace
}  // namespace stepbench
