#include "reports/paired.h"

#include "reports/statistics.h"
#include "tests/support.h"

namespace stepbench {
namespace {

TEST(PairedDifference, CancelsWhatTrialsHaveInCommon) {
  std::vector<Share> first;
  std::vector<Share> second;
  for (int trial = 0; trial < 10; ++trial) {
    first.push_back({10 * trial + 5, 100});
    second.push_back({10 * trial, 100});
  }
  const Estimate difference = PairedDifference(first, second).value();
  EXPECT_NEAR(difference.low, 0.05, 1e-12);
  EXPECT_NEAR(difference.high, 0.05, 1e-12);
  EXPECT_EQ(PairedDifference(std::span(first).first(5), std::span(second).first(5))->low, -1);
}

TEST(PairedDifference, TheTableSaysWhoWinsWhere) {
  std::vector<TrialRecord> records;
  for (const int detector : {0, 1}) {
    for (const int speed : {0, 1, 2}) {
      for (int trial = 0; trial < 8; ++trial) {
        FrameRecord frame{.stretches = 1};
        frame.stretches_found.fill(speed == detector || speed == 2 ? 1 : 0);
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
