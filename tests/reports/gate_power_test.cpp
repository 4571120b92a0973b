// How often the gate fails at the size of the suite `gate`. docs/gate.md gives what these print.

#include <atomic>
#include <functional>

#include <gtest/gtest.h>

#include "core/os/parallel.h"
#include "reports/gate/compare.h"
#include "tests/reports/gate_runs.h"

namespace stepbench {
namespace {

constexpr int kGateRepeats = 200;

int FailuresIn200(const std::function<Verdict(const Random&)>& judge) {
  std::atomic<int> failures = 0;
  ParallelFor(kGateRepeats, [&](int repeat) {
    const Verdict verdict = judge(Random(repeat));
    EXPECT_TRUE(verdict.problems.empty());
    failures += verdict.Count(Finding::kFailed) > 0 ? 1 : 0;
  });
  fmt::print("{} of {} failed\n", failures.load(), kGateRepeats);
  return failures;
}

int FailuresOfChange(const MadeUpDetector& before, const MadeUpDetector& after) {
  return FailuresIn200([&](const Random& world) {
    return Compare(MadeUpRun(before, world, 0), MadeUpRun(after, world, 1));
  });
}

int FailuresInTurns(const MadeUpDetector& detector) {
  return FailuresIn200(
      [&](const Random& world) { return JudgeTimes(MadeUpTimedRun(detector, world)); });
}

TEST(GatePower, UnchangedDeterministicDetectorNeverFails) {
  EXPECT_EQ(FailuresOfChange({.false_alarms = 0.1}, {.false_alarms = 0.1}), 0);
}

TEST(GatePower, UnchangedNoisyDetectorRarelyFails) {
  const MadeUpDetector noisy{.false_alarms = 0.1, .noisy = true};
  EXPECT_LE(FailuresOfChange(noisy, noisy), 4);
}

TEST(GatePower, CatchesTheLossOfTheLowestDetectableHeight) {
  EXPECT_GE(FailuresOfChange({.noisy = true}, {.recall = {0.25, 0.25, 0.8, 0.8}, .noisy = true}),
            180);
}

TEST(GatePower, CatchesTenPointsOfRecall) {
  EXPECT_GE(FailuresOfChange({.noisy = true}, {.recall = {0.15, 0.65, 0.7, 0.7}, .noisy = true}),
            180);
}

TEST(GatePower, CatchesTenPointsOfPrecision) {
  EXPECT_GE(FailuresOfChange({.noisy = true}, {.precision = 0.65, .noisy = true}), 180);
}

TEST(GatePower, CatchesFalseAlarmsInATenthOfControls) {
  EXPECT_GE(FailuresOfChange({}, {.false_alarms = 0.1}), 180);
}

TEST(GatePower, CatchesFalseAlarmsOfANoisyDetector) {
  EXPECT_GE(FailuresOfChange({.noisy = true}, {.false_alarms = 0.1, .noisy = true}), 180);
}

TEST(GatePower, CatchesAQuarterMoreTimeOnABusyMachine) {
  EXPECT_GE(FailuresInTurns({.time_ms = 12.5}), 180);
}

TEST(GatePower, CatchesAStallOnEveryTenthFrameOnABusyMachine) {
  EXPECT_GE(FailuresInTurns({.stall_ms = 100}), 180);
}

TEST(GatePower, CatchesADetectorThatSeesAThirdLessFar) {
  EXPECT_GE(FailuresOfChange({.noisy = true}, {.sight_m = 0.6, .noisy = true}), 180);
}

TEST(GatePower, PassesEqualTimesOnABusyMachine) { EXPECT_EQ(FailuresInTurns({}), 0); }

}  // namespace
}  // namespace stepbench
