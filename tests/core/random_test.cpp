#include "core/random.h"

#include "core/units.h"
#include "tests/support.h"

namespace stepbench {
namespace {

TEST(Random, AForkDependsOnItsPathAlone) {
  Random used(0);
  used.Bits();
  EXPECT_EQ(used.Fork("noise").Fork(3).Bits(), Random(0).Fork("noise").Fork(3).Bits());
  EXPECT_NE(Random(0).Fork(1).Fork(2).Bits(), Random(0).Fork(2).Fork(1).Bits());
  EXPECT_NE(Random(0).Fork(1).Bits(), Random(1).Fork(0).Bits());
  EXPECT_NE(Random(1).Fork(7).Bits(), Random(1, Use::kTraining).Fork(7).Bits());
}

TEST(Random, FirstDrawsOfNeighbouringForksPassAChiSquareTest) {
  std::array<int, 50> counts = {};
  for (int i = 0; i < 50000; ++i) {
    ++counts[Random(1).Fork(i).Below(50)];
  }
  double chi_square = 0;
  for (const int count : counts) {
    chi_square += Square(count - 1000.0) / 1000;
  }
  EXPECT_GT(chi_square, 24);  // The 0.1% and 99.9% points for 49 degrees of freedom.
  EXPECT_LT(chi_square, 85);
}

TEST(Random, NormalHasUnitVarianceAndNormalTails) {
  Random random(2);
  Eigen::ArrayXd draws(100000);
  std::ranges::generate(draws, [&] { return random.Normal(); });
  EXPECT_NEAR(draws.mean(), 0, 0.01);
  EXPECT_NEAR(draws.square().mean(), 1, 0.015);
  EXPECT_NEAR((draws.abs() > 2).count() / 1e5, 0.0455, 0.002);
}

}  // namespace
}  // namespace stepbench
