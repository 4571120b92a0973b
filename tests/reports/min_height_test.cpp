#include "reports/analysis/min_height.h"

#include <iostream>

#include <gmock/gmock.h>

#include "reports/analysis/peaked_fit.h"
#include "tests/reports/known_curves.h"
#include "tests/reports/records.h"

namespace stepbench {
namespace {

using testing::HasSubstr;

// At 2, 4, ... cm, the first `hits` trials are found and the first `alarms` controls are marked.
std::vector<TrialRecord> RecordsWithHits(const std::vector<int>& hits, int trials = 40,
                                         int alarms = 0) {
  std::vector<TrialRecord> records;
  for (int c = 0; c < std::ssize(hits); ++c) {
    for (int trial = 0; trial < trials; ++trial) {
      records.push_back(TrialWith({FrameWith(0, trial < hits[c] ? 10 : 0)},
                                  {FrameWith(0, trial < alarms ? 10 : 0)}, trial, c));
    }
  }
  return records;
}

MinHeight FitOfHits(const std::vector<int>& hits, int trials = 40, int alarms = 0) {
  return MinHeights(RecordsWithHits(hits, trials, alarms)).at(0);
}

TEST(PeakedFit, PoolsViolatorsOnBothSidesByTheirWeights) {
  const std::vector<Share> shares = {{5, 10}, {7, 30}, {10, 10}, {2, 10}, {6, 10}};
  EXPECT_THAT(PeakedFit(shares), testing::ElementsAre(0.3, 0.3, 1, 0.4, 0.4));
}

TEST(MinHeight, IntervalCoversTheTruthOfKnownCurves) {
  constexpr int kRepeats = 500;
  for (const KnownCurve& shape : kKnownCurves) {
    for (const auto& [trials, paired] :
         {std::pair(20, false), {20, true}, {35, false}, {35, true}}) {
      int covered = 0;
      for (int repeat = 0; repeat < kRepeats; ++repeat) {
        const Random random = Random(1).Fork(repeat);
        const KnownCurve curve = shape.PlacedAtRandom(random, paired);
        covered += curve.IsCoveredBy(curve.FitOnGrid(random, trials)) ? 1 : 0;
      }
      std::cout << shape.name << ", " << trials << (paired ? ", paired: " : ": ") << covered
                << " covered\n";
      EXPECT_GE(covered, 0.9 * kRepeats) << shape.name;
    }
  }
}

TEST(MinHeight, InterpolatesAndRoundsTheIntervalOutward) {
  const MinHeight fit = FitOfHits({0, 20, 40, 40});
  EXPECT_EQ(fit.StatusName(), "measured");
  EXPECT_EQ(fit.trials, 160);
  EXPECT_EQ(fit.Sentence(),
            "mine finds steps of 5.6 cm or more in 90% of trials (95% interval 4 to 6 cm).");
}

TEST(MinHeight, NeverExtrapolates) {
  const MinHeight below = FitOfHits({40, 40});
  EXPECT_EQ(below.StatusName(), "below-range");
  EXPECT_FALSE(below.h90_m || below.low_m);
  EXPECT_EQ(below.high_m, 0.02);
  const MinHeight above = FitOfHits({0, 10, 25});
  EXPECT_EQ(above.StatusName(), "above-range");
  EXPECT_FALSE(above.h90_m || above.high_m);
  EXPECT_THAT(above.Sentence(), testing::EndsWith("(at best 25 of 40, at 6 cm)."));
}

TEST(MinHeight, BeingSureTakes35HitsIn35) {
  EXPECT_TRUE(FitOfHits({0, 35}, 35).enough_trials);
  EXPECT_THAT(FitOfHits({0, 34}, 34).Sentence(), HasSubstr("too few trials"));
}

TEST(MinHeight, GivesTheRangeThatWorksButTakesNoLapseForAFall) {
  EXPECT_THAT(FitOfHits({0, 40, 40, 20, 5}).Sentence(), HasSubstr("from 3.8 to about 6 cm"));
  EXPECT_FALSE(FitOfHits({0, 40, 40, 35}).works_to_m);
}

TEST(MinHeight, FalseAlarmsAboveAFifthAreUnreliable) {
  EXPECT_EQ(FitOfHits({0, 40}, 40, 8).StatusName(), "measured");
  const MinHeight fit = FitOfHits({0, 40}, 40, 10);
  EXPECT_FALSE(fit.h90_m);
  EXPECT_THAT(fit.Sentence(), HasSubstr("marks the step's place in 25% of trials"));
}

TEST(MinHeight, ExtraControlsCountForFalseStopsAlone) {
  std::vector<TrialRecord> records = RecordsWithHits({0, 10}, 10);
  for (int trial = 10; trial < 40; ++trial) {
    records.push_back(TrialWith({}, {FrameWith(0, 0)}, trial));
    records.back().unplayed = true;
    records.back().control_frames[0].false_blob = true;
  }
  const MinHeight fit = MinHeights(records).at(0);
  EXPECT_EQ(fit.trials, 20);
  EXPECT_THAT(fit.Sentence(), HasSubstr("would stop the robot in 75% of trials"));
}

TEST(MinHeight, OneForEachPointWhateverTheOrderOfTheSweep) {
  std::vector<TrialRecord> records;
  for (const int blind : {0, 1}) {
    for (TrialRecord record : RecordsWithHits({0, 40 * (1 - blind)})) {
      record.condition.emplace_back("blind", Value{blind == 1});
      record.condition_index = 2 * (1 - record.condition_index) + blind;
      records.push_back(record);
    }
  }
  const std::vector<MinHeight> fits = MinHeights(records);
  ASSERT_EQ(fits.size(), 2);
  EXPECT_NEAR(fits[0].h90_m.value(), 0.038, 1e-9);
  EXPECT_EQ(ConditionText(fits[1].condition), "blind = true");
  EXPECT_EQ(fits[1].StatusName(), "above-range");
}

TEST(MinHeight, AnObjectHasOneOnlyIfItsHeightWasSet) {
  std::vector<TrialRecord> records = RecordsWithHits({40});
  ExperimentIdentity experiment{.name = "up",
                                .settings = {{"scene.family", R"("obstacle")"}},
                                .given = {"scene.family", "scene.height_m"}};
  EXPECT_EQ(MinHeights(records, {experiment}).size(), 1);  // Swept.
  for (TrialRecord& record : records) {
    record.condition.clear();
    record.true_height_m = 0.94;
  }
  EXPECT_TRUE(MinHeights(records, {experiment}).empty());
  experiment.settings["scene.height_m"] = "0";
  EXPECT_TRUE(MinHeights(records, {experiment}).empty());
  experiment.settings["scene.height_m"] = "0.94";
  EXPECT_EQ(MinHeights(records, {experiment}).size(), 1);
  experiment.settings = {{"scene.family", R"("step-up")"}};
  EXPECT_EQ(MinHeights(records, {experiment}).size(), 1);
}

TEST(MinHeight, AFixedHeightIsTheTrueOneAndNoHazardGivesNone) {
  std::vector<TrialRecord> records = RecordsWithHits({40});
  for (TrialRecord& record : records) {
    record.condition.clear();
    record.true_height_m = -0.07;
  }
  EXPECT_THAT(MinHeights(records).at(0).Sentence(), HasSubstr("7 cm, the only height tested"));
  records[0].true_height_m = 0.3;
  EXPECT_TRUE(MinHeights(records).empty());
  EXPECT_TRUE(MinHeights({TrialWith({}, {FrameWith(0, 0)})}).empty());
}

TEST(MinHeight, VeryManyTrialsCloseInOnTheTruth) {
  const MinHeight fit = KnownCurve{.scale_m = 0.015, .h90_m = 0.09}.FitOnGrid(Random(1), 10000);
  EXPECT_NEAR(fit.h90_m.value(), 0.09, 0.003);
  EXPECT_EQ(fit.low_m, 0.08);
  EXPECT_EQ(fit.high_m, 0.1);
}

}  // namespace
}  // namespace stepbench
