#include "reports/analysis/paired.h"

#include <numeric>

#include "core/random.h"
#include "reports/analysis/statistics.h"
#include "tests/reports/records.h"
#include "tests/support.h"

namespace stepbench {
namespace {

TEST(PairedDifference, CancelsWhatTrialsHaveInCommon) {
  const auto mean_plus = [](double lead) {
    return [lead](std::span<const int> picks) {
      return std::optional(lead + std::reduce(picks.begin(), picks.end(), 0.0) / picks.size());
    };
  };
  const Estimate difference = PairedDifference(10, mean_plus(0.05), mean_plus(0)).value();
  EXPECT_NEAR(difference.low, 0.05, 1e-12);
  EXPECT_NEAR(difference.high, 0.05, 1e-12);
  EXPECT_EQ(PairedDifference(5, mean_plus(0.05), mean_plus(0))->low, -1);
}

// Detectors "a" and "b", on one frame a trial.
ExtraTable TableOfTwo(int conditions, int trials,
                      const std::function<FrameRecord(int detector, int trial)>& frame_of) {
  std::vector<TrialRecord> records;
  for (const int detector : {0, 1}) {
    for (int condition = 0; condition < conditions; ++condition) {
      for (int trial = 0; trial < trials; ++trial) {
        TrialRecord& record =
            records.emplace_back(TrialWith({frame_of(detector, trial)}, {}, trial, condition));
        record.detector = std::string(1, "ab"[detector]);
        record.detector_index = detector;
      }
    }
  }
  return PairedDifferences(records).at(0);
}

TEST(PairedDifference, F1OfAnEdgeIsThatOfItsPrecisionInPixelsAndRecallInStretches) {
  // Both have a precision of 0.9. A recall of 1 gives 0.947, and one of 0.5 gives 0.643.
  const ExtraTable table = TableOfTwo(
      1, 10, [](int detector, int) { return FrameWith(0, detector == 0 ? 10 : 5, 900, 100); });
  EXPECT_EQ(table.rows.at(1).at(2), "+30 (+30 to +30)");
  EXPECT_THAT(table.notes, testing::ElementsAre(testing::StartsWith("a wins")));
}

TEST(PairedDifference, FourDiscordantTrialsOfEightAreNoWin) {
  const ExtraTable table = TableOfTwo(1, 8, [](int detector, int trial) {
    return detector == 0 || trial < 4 ? FrameWith(0, 10, 100) : FrameWith(0, 0);
  });
  EXPECT_THAT(table.notes, testing::ElementsAre(testing::StartsWith("Neither")));
  EXPECT_NEAR(std::stod(table.rows.at(1).back().substr(4)), 0.125, 0.02);
}

TEST(PairedDifference, EqualDetectorsSeldomWinAnywhereInManyConditions) {
  int with_a_win = 0;
  for (int repeat = 0; repeat < 100; ++repeat) {
    Random random(repeat);
    const ExtraTable table = TableOfTwo(6, 20, [&](int, int) {
      return FrameWith(0, random.Below(11), random.Below(100), random.Below(30));
    });
    with_a_win += table.notes.size() > 1 ? 1 : 0;
  }
  EXPECT_LE(with_a_win, 9);  // Without the correction, about half would have one.
}

TEST(PairedDifference, TheTableSaysWhoWinsWhere) {
  std::vector<TrialRecord> records;
  for (const int detector : {0, 1}) {
    for (const int speed : {0, 1, 2}) {
      for (int trial = 0; trial < 8; ++trial) {
        FrameRecord frame{.stretches = 1};
        frame.stretches_found.fill(speed == detector || speed == 2 ? 1 : 0);
        frame.pixels.true_positives = frame.stretches_found;
        records.push_back({.detector = detector == 0 ? "a" : "b",
                           .condition = {{"speed", {1.0 * speed}}},
                           .trial = trial,
                           .detector_index = detector,
                           .condition_index = speed,
                           .frames = {frame}});
      }
    }
  }
  const std::vector<ExtraTable> tables = PairedDifferences(records);
  ASSERT_EQ(tables.size(), 1U);
  EXPECT_EQ(tables[0].rows.at(2).at(1), "-100 (-100 to -100)");
  EXPECT_THAT(tables[0].notes,
              testing::UnorderedElementsAre("a wins at speed = 0.", "b wins at speed = 1.",
                                            "Neither is shown to be better at speed = 2."));
}

}  // namespace
}  // namespace stepbench
