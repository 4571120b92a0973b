#include "reports/analysis/summary.h"

#include <sstream>

#include "reports/analysis/outcome.h"
#include "reports/pages/text_table.h"
#include "tests/reports/records.h"
#include "tests/support.h"

namespace stepbench {
namespace {

using testing::HasSubstr;

bool Detected(std::vector<FrameRecord> frames) {
  return OutcomeOf(TrialWith(std::move(frames))).detected.value();
}

SummaryRow FirstRow(const std::vector<TrialRecord>& records) {
  return Summarise(records).detectors.at(0).rows.at(0);
}

TEST(Outcome, NeedsHalfTheStretchesInConsecutiveFramesForTheConfirmationTime) {
  EXPECT_TRUE(Detected({FrameWith(2, 5), FrameWith(3, 5)}));  // 0.6 - 0.4 < 0.2 in binary.
  EXPECT_FALSE(Detected({FrameWith(2, 5), FrameWith(3, 4)}));
  EXPECT_FALSE(Detected({FrameWith(2, 10), FrameWith(4, 10)}));
  EXPECT_FALSE(Detected({FrameWith(2, 10), FrameWith(3, 0), FrameWith(4, 10)}));
  EXPECT_TRUE(Detected({FrameWith(0, 0), FrameWith(3, 10), FrameWith(4, 10)}));
  EXPECT_TRUE(Detected({FrameWith(0, 5)}));
}

TEST(Outcome, AFailedFrameIsAMissAndOneWithoutStretchesIsNot) {
  EXPECT_FALSE(OutcomeOf(TrialWith({FrameRecord()})).detected.has_value());
  FrameRecord failed = FrameWith(0, 10, 100);
  failed.failure = "crashed";
  EXPECT_FALSE(Detected({failed}));
  EXPECT_EQ(FirstRow({TrialWith({failed})}).pooled.recall->value, 0);
}

TEST(Summary, TrialRatesComeEachFromItsOwnFrames) {
  FrameRecord blob = FrameWith(0, 0);
  blob.false_blob = true;
  const SummaryRow row =
      FirstRow({TrialWith({FrameWith(0, 9)}, {FrameWith(0, 9)}, 0),
                TrialWith({FrameWith(0, 9)}, {blob}, 1), TrialWith({FrameWith(0, 9)}, {blob}, 2),
                TrialWith({FrameWith(0, 1)}, {FrameWith(0, 0)}, 3)});
  EXPECT_EQ(row.trials, 4);
  EXPECT_EQ(row.detection_rate->value, 0.75);
  EXPECT_EQ(row.false_alarm_rate->value, 0.25);
  EXPECT_EQ(row.false_stop_rate->value, 0.5);
}

TEST(Summary, PoolsCountsByTheRulesOfTheTask) {
  TrialRecord record =
      TrialWith({FrameWith(0, 8, 30, 10), FrameWith(1, 4, 10, 0)}, {FrameWith(0, 0, 0, 20)});
  record.frames[0].strict_pixels = FrameWith(0, 0, 15, 45).pixels;
  record.true_height_m = -0.1;
  record.frames[0].height_m = -0.12;
  record.frames[0].true_distance_m = 0.5;
  record.frames[0].distance_m = 0.75;
  record.control_frames[0].distance_m = 9;
  const PooledFigures pooled = FirstRow({record}).pooled;
  EXPECT_DOUBLE_EQ(pooled.precision->value, 40.0 / 50);
  EXPECT_DOUBLE_EQ(pooled.recall->value, 12.0 / 20);
  EXPECT_DOUBLE_EQ(pooled.false_positive_rate->value, 10.0 / 2000);
  EXPECT_DOUBLE_EQ(pooled.hazard_free_false_positive_rate->value, 20.0 / 1000);
  EXPECT_DOUBLE_EQ(pooled.strict_precision->value, 15.0 / 60);
  EXPECT_DOUBLE_EQ(pooled.strict_recall->value, 15.0 / 100);
  EXPECT_DOUBLE_EQ(pooled.distance_error_m->mean, 0.25);
  EXPECT_NEAR(pooled.height_error_m->mean, -0.02, 1e-12);
  record.task = Task::kObstacle;
  EXPECT_DOUBLE_EQ(FirstRow({record}).pooled.recall->value, 40.0 / 200);
}

TEST(Summary, WithoutAHazardOnlyTheControlGivesFigures) {
  const SummaryRow row = FirstRow({TrialWith({}, {FrameRecord()})});
  EXPECT_FALSE(row.detection_rate || row.false_alarm_rate || row.pooled.recall);
  EXPECT_EQ(row.false_stop_rate->value, 0);
}

TEST(Summary, TotalsCountASharedControlOnce) {
  FrameRecord timed = FrameWith(0, 0, 0, 100);
  timed.time_ms = 10;
  FrameRecord failed = FrameWith(1, 0);
  failed.failure = "hung";
  FrameRecord clean = FrameWith(0, 0);
  clean.time_ms = 2;
  std::vector records = {TrialWith({}, {timed, failed}, 0, 0), TrialWith({}, {timed, failed}, 0, 1),
                         TrialWith({}, {clean}, 0, 2)};
  records[2].control_index = 1;
  records[2].timed_alone = true;
  const Summary summary = Summarise(records);
  const DetectorSummary& detector = summary.detectors.at(0);
  EXPECT_DOUBLE_EQ(detector.total.hazard_free_false_positive_rate->value, 100.0 / 3000);
  EXPECT_EQ(detector.total.time->median_ms, 6);
  EXPECT_FALSE(detector.total.time->alone);
  EXPECT_TRUE(detector.rows[2].pooled.time->alone);
  EXPECT_EQ(detector.rows[1].pooled.failed_frames, 1);
  EXPECT_EQ(summary.FailedFrames(), 1);
}

// Each trial finds half of its stretches over the two heights, so every resample does.
TEST(Summary, TotalsDrawATrialWithAllItsConditions) {
  std::vector<TrialRecord> records;
  for (int trial = 0; trial < 6; ++trial) {
    records.push_back(TrialWith({FrameWith(0, trial)}, {}, trial, 0));
    records.push_back(TrialWith({FrameWith(0, 10 - trial)}, {}, trial, 1));
  }
  const Estimate recall = *Summarise(records).detectors.at(0).total.recall;
  EXPECT_EQ(recall.low, 0.5);
  EXPECT_EQ(recall.high, 0.5);
}

TEST(SummaryTable, ShowsHeightsInCentimetres) {
  std::vector records = {TrialWith({FrameWith(0, 8, 30, 10)}, {FrameWith(0, 0)}),
                         TrialWith({}, {}, 0, 1)};
  records[0].frames[0].time_ms = 12.34;
  records[1].applicable = false;
  EXPECT_THAT(
      SummaryTable(Summarise(records)),
      testing::StartsWith(
          "up: mine (step-edge), 1 trial a row, timed beside other work\n"
          "   height  detected (95%)  false alarms  false stops  recall  precision  median time\n"
          "     2 cm  100% (21-100)             0%           0%     80%        75%      12.3 ms\n"
          "     4 cm  not applicable\n  mine finds"));
}

TEST(SummaryTable, WarnsOfTooFewTrialsOnce) {
  std::vector<TrialRecord> records(2, TrialWith({FrameWith(0, 10), FrameWith(1, 10)}));
  records[1].detector = "other";
  records[1].detector_index = 1;
  const std::string table = SummaryTable(Summarise(records));
  EXPECT_EQ(std::ranges::count(table, '*'), 3);
  EXPECT_THAT(table, testing::HasSubstr("too few trials"));
  EXPECT_EQ(table.find("too few trials"), table.rfind("too few trials"));
}

TEST(SummaryTable, GivesFirstDetectionOnlyForAnApproach) {
  std::vector<TrialRecord> records;
  for (int trial = 0; trial < 3; ++trial) {
    records.push_back(TrialWith({FrameWith(0, 10)}, {}, trial));
    records.back().confirm_s = 0;
    records.back().approach = {{.distance_m = 1.0 + trial, .found = true}};
  }
  const auto gives_it = testing::HasSubstr("first detection");
  EXPECT_THAT(SummaryTable(Summarise(records)), testing::Not(gives_it));
  records[0].approach.push_back({.index = 1, .time_s = 0.2, .distance_m = 0.9, .found = true});
  EXPECT_THAT(SummaryTable(Summarise(records)), gives_it);
}

TEST(SummaryTable, LongTextFitsATerminal) {
  TrialRecord record = TrialWith({FrameWith(0, 8)});
  record.condition.emplace_back("scene.mesh", Value{std::string(150, 'm')});
  record.frames[0].failure = "crashed\n" + std::string(300, 'x');
  const std::string table = SummaryTable(Summarise({record}));
  EXPECT_THAT(table, HasSubstr("1 frame failed. The first: crashed"));
  std::istringstream lines(table);
  for (std::string line; std::getline(lines, line);) {
    EXPECT_LE(line.size(), 100U) << line;
  }
}

TEST(AlignColumns, CountsCharactersAndLeavesNoTrailingSpace) {
  EXPECT_EQ(AlignColumns({{"é", "b"}, {"ccc", "d", "e"}, {"f"}}), "é    b\nccc  d  e\nf\n");
}

}  // namespace
}  // namespace stepbench
