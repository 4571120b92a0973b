#include "bench/search/speed_search.h"

#include "bench/scoring/brakes.h"
#include "core/random.h"
#include "tests/support.h"

namespace stepbench {
namespace {

constexpr double kRateHz = 10;
constexpr double kLatencyS = 0.2;
constexpr double kBrakingMps2 = 2;

// A drive at a line 3 m ahead and `phase` of a frame more, with a detector that sees exactly 1 m.
Stop DriveSeeingOneMetre(double speed_mps, double phase, double confirm_s = 0, double busy_s = 0) {
  const double hazard_m = 3 + phase * speed_mps / kRateHz;
  Course course{.robot = {.width_m = 0.5, .latency_s = kLatencyS, .braking_mps2 = kBrakingMps2},
                .hazard = {{hazard_m, -0.01}, {hazard_m, 0.01}}};
  for (double time_s = 0; speed_mps * time_s < 5; time_s += 1 / kRateHz) {
    course.frames.push_back({time_s, speed_mps * time_s, {speed_mps * time_s, 0, 0}});
  }
  course.way = course.frames;
  Brakes brakes = Brakes::For(course, 4, confirm_s).value();
  for (int frame = 0; frame < std::ssize(course.frames) && !brakes.applied(); ++frame) {
    const auto ahead_m = static_cast<float>(hazard_m - course.frames[frame].travelled_m);
    const Marks beside = {{0.5F, 0.3F}};
    brakes.Take(frame, ahead_m <= 1 ? Marks{{ahead_m, 0}} : beside, busy_s);
  }
  return brakes.Outcome();
}

// The hazard is first seen anywhere within one frame's travel of 1 m.
double ClosedFormStopRate(double speed_mps) {
  const double spare_m = 1 - speed_mps * kLatencyS - speed_mps * speed_mps / (2 * kBrakingMps2);
  return std::clamp(spare_m / (speed_mps / kRateHz), 0.0, 1.0);
}

SafeSpeed Searched(const SpeedSearchOptions& options, const std::function<bool(double, int)>& stops,
                   bool stops_falsely = false) {
  SpeedSearch search(options);
  TestedSpeeds tested;
  while (const std::optional<SpeedRound> round = search.Next(tested)) {
    const double speed_mps = search.ladder_mps()[round->rung];
    const int first = round->attempt < 0 ? 0 : search.claim().FirstScene(round->attempt);
    Share& stopped = tested[speed_mps].stopped[round->attempt];
    while (stopped.total < round->trials) {
      stopped += {stops(speed_mps, first + static_cast<int>(stopped.total)) ? 1 : 0, 1};
      tested[speed_mps].false_stops += {stops_falsely ? 1 : 0, 1};
    }
  }
  return SafeSpeed::Of(search.claim(), tested);
}

TEST(Brakes, StopRatesEqualTheClosedForm) {
  for (const double speed_mps : {1.0, 1.48, 1.53, 1.6, 1.7}) {
    int stops = 0;
    for (int i = 0; i < 200; ++i) {
      stops += DriveSeeingOneMetre(speed_mps, (i + 0.5) / 200).margin_m > 0 ? 1 : 0;
    }
    EXPECT_NEAR(stops / 200.0, ClosedFormStopRate(speed_mps), 0.006) << speed_mps;
  }
}

TEST(Brakes, ConfirmationAndTheDetectorsTimeCostTheirDistance) {
  EXPECT_NEAR(DriveSeeingOneMetre(1, 0.5).margin_m, 0.95 - 0.2 - 0.25, 1e-5);
  EXPECT_NEAR(DriveSeeingOneMetre(1, 0.5, 0.2, 0.03).margin_m, 0.5 - 0.2 - 0.03, 1e-5);
  const Stop never = DriveSeeingOneMetre(1, 0.5, /*confirm_s=*/5);
  EXPECT_FALSE(never.warned);
  EXPECT_NEAR(never.margin_m, -0.45, 1e-5);
}

TEST(SpeedSearch, FindsTheClosedFormsSpeedToOneStep) {
  const SafeSpeed safe =
      Searched({.range_mps = {0.5, 3}, .step = 0.02}, [](double speed_mps, int scene) {
        return DriveSeeingOneMetre(speed_mps, Random(scene).Uniform(0, 1)).margin_m > 0;
      });
  const double lag_s = kLatencyS + 0.99 / kRateHz;
  const double exact_mps = kBrakingMps2 * (std::sqrt(lag_s * lag_s + 2 / kBrakingMps2) - lag_s);
  EXPECT_EQ(safe.status, SafeSpeed::kMeasured);
  EXPECT_LE(safe.speed_mps, exact_mps);
  EXPECT_GE(safe.speed_mps, exact_mps / 1.025);
}

TEST(SpeedSearch, ItsBoundHoldsInFiveHundredRepeats) {
  const auto logistic = [](double width) {
    return [width](double speed_mps) { return 1 / (1 + std::pow(speed_mps / 2, 1 / width)); };
  };
  // The third is the worst case: everywhere just short of the claim.
  const std::vector<std::function<double(double)>> curves = {
      logistic(0.03), logistic(0.15), [](double) { return 0.9899; },
      [](double speed_mps) {
        return speed_mps > 1 && speed_mps < 1.3 ? 0.97 : speed_mps < 2 ? 1 : 0;
      }};
  for (int c = 0; const auto& rate : curves) {
    int wrong = 0;
    int claims = 0;
    for (int repeat = 0; repeat < 500; ++repeat) {
      const SafeSpeed safe = Searched({.range_mps = {0.3, 4}}, [&](double speed_mps, int scene) {
        return Random(10'000 * repeat + scene).Uniform(0, 1) < rate(speed_mps);
      });
      claims += safe.speed_mps ? 1 : 0;
      wrong += safe.speed_mps && rate(*safe.speed_mps) < 0.99 ? 1 : 0;
    }
    std::cout << "curve " << c << ": " << claims << " claims, " << wrong << " wrong\n";
    EXPECT_LE(wrong, 25) << c;
    EXPECT_TRUE(c == 2 || claims >= 450) << c;
    ++c;
  }
}

TEST(SpeedSearch, NeverExtrapolatesNorPraisesADetectorThatAlwaysStops) {
  const SpeedSearchOptions options{.range_mps = {0.5, 2}};
  const SafeSpeed always = Searched(options, [](double, int) { return true; });
  EXPECT_EQ(always.status, SafeSpeed::kAboveRange);
  EXPECT_EQ(always.speed_mps, 2);
  EXPECT_EQ(Searched(options, [](double, int) { return false; }).status, SafeSpeed::kNotShown);
  const SafeSpeed wolf =
      Searched(options, [](double, int) { return true; }, /*stops_falsely=*/true);
  EXPECT_EQ(wolf.status, SafeSpeed::kUnreliable);
  EXPECT_FALSE(wolf.speed_mps);
}

}  // namespace
}  // namespace stepbench
