#include "reports/analysis/statistics.h"

#include <gtest/gtest.h>

namespace stepbench {
namespace {

TEST(WilsonRate, MatchesClosedForm) {
  EXPECT_NEAR(WilsonRate({18, 20})->low, 0.69897, 1e-5);
  EXPECT_NEAR(WilsonRate({18, 20})->high, 0.97213, 1e-5);
  EXPECT_NEAR(WilsonRate({35, 35})->low, 35 / (35 + 3.841459), 1e-6);
  EXPECT_EQ(WilsonRate({35, 35})->high, 1);
  EXPECT_EQ(WilsonRate({0, 6})->low, 0);
  EXPECT_FALSE(WilsonRate({0, 0}));
}

TEST(PooledRatio, DividesSumsAndDoesNotAverageRatios) {
  EXPECT_DOUBLE_EQ(PooledRatio(std::vector<Share>{{1, 1}, {0, 9}, {0, 0}})->value, 0.1);
  EXPECT_FALSE(PooledRatio(std::vector<Share>{{0, 0}, {0, 0}}));
}

// Resampled sums are Binomial(100, 1/2), whose 2.5% and 97.5% points are 40 and 60.
TEST(PooledRatio, DrawsTrialsAndNotPixels) {
  std::vector<Share> trials(50, {0, 5000});
  trials.resize(100, {5000, 5000});
  EXPECT_NEAR(PooledRatio(trials)->low, 0.40, 0.011);
  EXPECT_NEAR(PooledRatio(trials)->high, 0.60, 0.011);
}

TEST(PooledRatio, OneTrialBoundsNothing) {
  const Estimate estimate = *PooledRatio(std::vector<Share>{{3, 4}, {0, 0}});
  EXPECT_EQ(estimate.low, 0);
  EXPECT_EQ(estimate.high, 1);
}

TEST(Quantile, InterpolatesBetweenRanks) {
  const std::vector<double> sorted = {1, 2, 4, 8};
  EXPECT_DOUBLE_EQ(Quantile(sorted, 0), 1);
  EXPECT_DOUBLE_EQ(Quantile(sorted, 0.5), 3);
  EXPECT_DOUBLE_EQ(Quantile(sorted, 1), 8);
}

TEST(SpreadOf, GivesSampleMoments) {
  const ErrorSpread spread = *SpreadOf(std::vector<double>{-1, 1, 3});
  EXPECT_DOUBLE_EQ(spread.mean, 1);
  EXPECT_DOUBLE_EQ(spread.mean_abs, 5.0 / 3);
  EXPECT_DOUBLE_EQ(*spread.sd, 2);
  EXPECT_FALSE(SpreadOf(std::vector<double>{1})->sd);
}

}  // namespace
}  // namespace stepbench
