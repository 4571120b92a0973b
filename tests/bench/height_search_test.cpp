#include "bench/search/height_search.h"

#include <iostream>

#include <gmock/gmock.h>

#include "tests/reports/known_curves.h"

namespace stepbench {
namespace {

struct Searched {
  MinHeight fit;
  int sequences = 0;  // Controls included.
};

Searched SearchCurve(const KnownCurve& curve, const Random& random, double width_m) {
  const HeightSearch search({.width_m = width_m, .range_m = {0.02, 0.2}});
  std::vector<HeightTrial> played;
  MinHeight fit;
  int spent = 0;
  for (HeightRound round = search.FirstRound(); !round.rungs.empty();
       round = search.NextRound({fit}, spent)) {
    for (int i = 0; i < round.trials; ++i, ++spent) {
      for (const int rung : round.rungs) {
        played.push_back(curve.Play(random, search.ladder_m().at(rung), spent));
      }
    }
    fit = FitMinHeight(played).value();
  }
  return {fit, fit.trials + spent};
}

// Means over repeats.
struct SearchTally {
  double coverage = 0;
  double width_m = 0;
  double sequences = 0;
};

SearchTally TallyOver(const KnownCurve& shape, int repeats, const auto& method) {
  SearchTally tally;
  for (int repeat = 0; repeat < repeats; ++repeat) {
    const Random random = Random(2).Fork(repeat);
    const KnownCurve curve = shape.PlacedAtRandom(random, repeat % 2 == 0);
    const Searched result = method(curve, random);
    tally.coverage += curve.IsCoveredBy(result.fit) ? 1.0 / repeats : 0;
    tally.width_m += (result.fit.high_m.value_or(0.2) - result.fit.low_m.value_or(0)) / repeats;
    tally.sequences += static_cast<double>(result.sequences) / repeats;
  }
  std::cout << shape.name << ": coverage " << tally.coverage << ", width " << tally.width_m
            << " m, " << tally.sequences << " sequences\n";
  return tally;
}

SearchTally TallySearches(const KnownCurve& shape, int repeats, double width_m) {
  return TallyOver(shape, repeats, [&](const KnownCurve& curve, const Random& random) {
    return SearchCurve(curve, random, width_m);
  });
}

TEST(HeightSearch, LadderHoldsTheEndsAndRoundHeights) {
  EXPECT_THAT(HeightSearch({.width_m = 0.012, .range_m = {0.013, 0.03}}).ladder_m(),
              testing::ElementsAre(0.013, 0.015, 0.02, 0.025, 0.03));
}

TEST(HeightSearch, NeedsHalfTheTrialsOfAGridOnSteepCurves) {
  for (const KnownCurve& shape : {kKnownCurves[0], kKnownCurves[1]}) {
    const SearchTally grid = TallyOver(shape, 500, [](const KnownCurve& curve, const Random& r) {
      const MinHeight fit = curve.FitOnGrid(r, kTrialsToShowRate);
      return Searched{fit, fit.trials + kTrialsToShowRate};
    });
    const SearchTally search = TallySearches(shape, 500, 0.02);
    EXPECT_LE(search.sequences, grid.sequences / 2);
    EXPECT_LE(search.width_m, grid.width_m + 1e-9);
    EXPECT_GE(search.coverage, std::max(0.95, grid.coverage - 0.01));
  }
}

TEST(HeightSearch, StoppingWhenItLooksGoodKeepsTheCoverage) {
  for (const KnownCurve& shape : kKnownCurves) {
    EXPECT_GE(TallySearches(shape, 200, 0.01).coverage, 0.9) << shape.name;
  }
}

TEST(HeightSearch, FindsWhereDetectionFallsAgain) {
  const KnownCurve curve{.scale_m = 1e-6, .falls_after_m = 0.04, .h90_m = 0.042};
  // It passes 90% on its way down at 9.2 cm, between the first round's 6.5 and 11.5 cm.
  EXPECT_NEAR(SearchCurve(curve, Random(1), 0.01).fit.works_to_m.value(), 0.092, 0.025);
}

TEST(HeightSearch, StopsEarlyOutsideTheRange) {
  const Searched blind = SearchCurve({.scale_m = 0.001, .h90_m = 0.5}, Random(1), 0.01);
  EXPECT_EQ(blind.fit.StatusName(), "above-range");
  EXPECT_LT(blind.sequences, 30);
  const Searched keen = SearchCurve({.scale_m = 0.001, .h90_m = 0.001}, Random(1), 0.01);
  EXPECT_EQ(keen.fit.StatusName(), "below-range");
  EXPECT_TRUE(keen.fit.enough_trials);
  EXPECT_LT(keen.sequences, 100);
}

}  // namespace
}  // namespace stepbench
