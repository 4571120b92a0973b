#include "reports/analysis/approach.h"

#include <gtest/gtest.h>

#include "reports/analysis/drives.h"
#include "reports/gate/figures.h"
#include "tests/reports/records.h"

namespace stepbench {
namespace {

// Frames every 10 cm from 1.2 m to 0.2 m.
TrialRecord FoundWithin(double distance_m, bool in_control_too = false) {
  TrialRecord record = TrialWith({});
  for (int index = 0; index <= 10; ++index) {
    const double at_m = 1.2 - 0.1 * index;
    const bool found = at_m < distance_m;
    record.approach.push_back({index, index / 5.0, at_m, found, found && in_control_too});
  }
  return record;
}

// 10 m, with a frame every 10 cm.
TrialRecord DriveWith(const std::function<bool(int)>& marks) {
  TrialRecord record = TrialWith({});
  record.long_drive = LongDrive{0.95};
  for (int index = 0; index <= 100; ++index) {
    FrameRecord& frame = record.control_frames.emplace_back(FrameWith(index, 0));
    frame.travelled_m = 0.1 * index;
    frame.false_blob = marks(index);
  }
  return record;
}

TEST(Approach, FirstDetectionIsWhereItIsConfirmed) {
  const TrialRecord early = FoundWithin(0.85);
  const TrialRecord late = FoundWithin(0.45);
  const TrialRecord never = FoundWithin(0);
  const FirstDetection first = FirstDetectionOf(std::array{&early, &late, &never});
  EXPECT_NEAR(first.median_m.value(), 0.3, 1e-9);
  EXPECT_FALSE(first.p10_m);
  EXPECT_FALSE(first.at_least);
  EXPECT_NEAR(FirstDetectionOf(std::array{&early}).p10_m.value(), 0.7, 1e-9);
}

TEST(Approach, FindingItAtOnceIsALowerBoundAndMarkingEverythingIsNothing) {
  const TrialRecord at_once = FoundWithin(2);
  EXPECT_TRUE(FirstDetectionOf(std::array{&at_once}).at_least);
  const TrialRecord blind = FoundWithin(2, /*in_control_too=*/true);
  EXPECT_FALSE(FirstDetectionOf(std::array{&blind}).median_m);
}

TEST(Approach, EachTrialCountsOnceInEachBin) {
  const TrialRecord early = FoundWithin(0.85);
  const TrialRecord late = FoundWithin(0.45);
  const std::vector<DistanceBin> bins = DetectionByDistance(std::array{&early, &late});
  ASSERT_EQ(bins.size(), 11U);
  for (const DistanceBin& bin : bins) {
    EXPECT_EQ(bin.detection_rate.value().value,
              0.5 * (bin.distance_m < 0.85) + 0.5 * (bin.distance_m < 0.45));
  }
}

TEST(Drives, StopsAreConfirmedAndCountOncePerThing) {
  const auto stops = [](const std::function<bool(int)>& marks) {
    const TrialRecord record = DriveWith(marks);
    return DriveFiguresOf(std::array{&record}).false_stops_per_100m.value();
  };
  EXPECT_EQ(stops([](int i) { return i % 2 == 0; }).value, 0);
  EXPECT_NEAR(stops([](int) { return false; }).high, 10 * 3.689, 0.4);
  EXPECT_NEAR(stops([](int i) { return i > 20 && i < 28; }).value, 10, 1e-9);
  EXPECT_NEAR(stops([](int) { return true; }).value, 100, 1e-9);
}

TEST(Drives, TheGateWatchesTheirRate) {
  const TrialRecord record = DriveWith([](int) { return true; });
  const Figure figure = Figure::kStopsPer100M;
  EXPECT_NEAR(InfoOf(figure).ValueOf(TrialShare(figure, record)).value(), 100, 1e-9);
}

}  // namespace
}  // namespace stepbench
