#include "tests/property.h"

#include <gmock/gmock.h>

#include "core/os/files.h"
#include "reports/gate/baseline.h"
#include "reports/gate/compare.h"
#include "reports/pages/escape.h"
#include "reports/pages/summary_json.h"
#include "tests/reports/gate_runs.h"

namespace stepbench {
namespace {

std::vector<TrialRecord> AnyRecords(Random& random) {
  const int trials = 2 + random.Below(6);
  const MadeUpDetector detector{
      .name = AnyText(random),
      .recall = {random.Uniform(), random.Uniform(), random.Uniform(), random.Uniform()},
      .precision = random.Uniform(),
      .false_alarms = random.Uniform(),
      .trials = trials,
      .controls = trials + random.Below(3)};
  return MadeUpRecords(detector, random.Fork("world"), 0);
}

std::vector<Share> AnyShares(int count, Random& random) {
  std::vector<Share> shares(count);
  for (Share& share : shares) {
    const int total = 1 + random.Below(1000);
    share = {random.Pick({0, total, random.Below(total)}), total};
  }
  return shares;
}

std::string FiguresOfRecords(const std::vector<TrialRecord>& records) {
  return JsonText(SummaryToJson(Summarise(records)));
}

void ExpectOrderedWithin(const Estimate& estimate, double low, double high) {
  EXPECT_TRUE(
      std::ranges::is_sorted(std::array{low, estimate.low, estimate.value, estimate.high, high}))
      << estimate.value << " in " << estimate.low << " to " << estimate.high;
}

TEST(Property, RecordsGiveTheSameFiguresAfterSavingAndInAnyOrder) {
  ForAll(4, [](Random& random) {
    const std::vector<TrialRecord> records = AnyRecords(random);
    std::vector<TrialRecord> shuffled = records;
    for (int i = 1; i < std::ssize(shuffled); ++i) {
      std::swap(shuffled[i], shuffled[random.Below(i + 1)]);
    }
    const TemporaryFolder run;
    for (const TrialRecord& record : shuffled) {
      SaveRecord(run.path(), record);
    }
    const std::string figures = FiguresOfRecords(records);
    EXPECT_EQ(FiguresOfRecords(shuffled), figures);
    EXPECT_EQ(FiguresOfRecords(LoadRecords(run.path())), figures);
  });
}

TEST(Property, ARecordKeepsAnyTextAndNumber) {
  const TemporaryFolder run;
  ForAll(100, [&](Random& random) {
    TrialRecord record = TrialWith({FrameWith(0, random.Below(10))});
    record.condition = {{AnyText(random), AnyValue(random)}};
    record.frames[0].failure = AnyText(random);
    record.frames[0].distance_m = AnyNumber(random);
    SaveRecord(run.path(), record);
    const TrialRecord loaded = LoadRecords(run.path()).at(0);
    EXPECT_TRUE(loaded.condition == record.condition);
    EXPECT_EQ(loaded.frames.at(0).failure, record.frames[0].failure);
    EXPECT_EQ(loaded.frames.at(0).distance_m, record.frames[0].distance_m);
  });
}

TEST(Property, ARunPassesAgainstItsOwnBaseline) {
  const TemporaryFolder folder;
  ForAll(10, [&](Random& random) {
    const Snapshot run = SnapshotOfRecords(AnyRecords(random));
    SaveBaseline(folder / "first.json", run);
    const Snapshot baseline = ReadRunOrBaseline(folder / "first.json").snapshot;
    SaveBaseline(folder / "second.json", baseline);
    EXPECT_EQ(ReadFile(folder / "second.json"), ReadFile(folder / "first.json"));

    const Verdict verdict = Compare(baseline, run);
    EXPECT_THAT(verdict.problems, testing::IsEmpty());
    EXPECT_GT(verdict.Count(Finding::kPassed), 0);
    for (const Finding finding : {Finding::kFailed, Finding::kUnsure, Finding::kBetter}) {
      EXPECT_EQ(verdict.Count(finding), 0);
    }
  });
}

TEST(Property, ARatesIntervalHoldsItMirrorsAndNarrowsWithMoreTrials) {
  ForAll(2000, [](Random& random) {
    const auto [count, total] = AnyShares(1, random)[0];
    const Estimate rate = *WilsonRate({count, total});
    ExpectOrderedWithin(rate, 0, 1);
    EXPECT_NEAR(WilsonRate({total - count, total})->high, 1 - rate.low, 1e-12);
    const Estimate surer = *WilsonRate({2 * count, 2 * total});
    ExpectOrderedWithin(surer, rate.low, rate.high);
    EXPECT_LT(surer.high - surer.low, rate.high - rate.low);
    ExpectOrderedWithin(PoissonRate({count, total}), 0, INFINITY);
  });
}

TEST(Property, ABootstrapHoldsItsValueAndADifferenceIsAntisymmetric) {
  ForAll(40, [](Random& random) {
    const int trials = 1 + random.Below(20);
    const std::vector<Share> first = AnyShares(trials, random);
    const std::vector<Share> second = AnyShares(trials, random);
    ExpectOrderedWithin(*PooledRatio(first), 0, 1);
    const auto pooled = [](const std::vector<Share>& shares) {
      return [&](std::span<const int> picks) {
        Share sum;
        std::ranges::for_each(picks, [&](int pick) { sum += shares[pick]; });
        return sum.Ratio();
      };
    };
    const Estimate difference = *PairedDifference(trials, pooled(first), pooled(second));
    ExpectOrderedWithin(difference, -1, 1);
    EXPECT_NEAR(difference.value, PooledRatio(first)->value - PooledRatio(second)->value, 1e-12);
    EXPECT_NEAR(PairedDifference(trials, pooled(second), pooled(first))->low, -difference.high,
                1e-12);
  });
}

TEST(Property, EscapedTextHoldsNothingThatIsObeyed) {
  const auto markup = testing::MatchesRegex(R"(([^<>&"'[:cntrl:]]|&(amp|lt|gt|quot|#39);)*)");
  const auto markdown =
      testing::MatchesRegex(R"(([^][<>&\`*_|[:cntrl:]]|\\[[:punct:]]|&(amp|lt|gt|#8203);)*)");
  ForAll(500, [&](Random& random) {
    std::string text = AnyText(random);
    text.resize(random.Below(static_cast<int>(text.size()) + 1));  // This may split a character.
    EXPECT_THAT(MarkupText(text), markup);
    EXPECT_THAT(MarkdownText(text), markdown);
    EXPECT_NO_THROW(std::ignore = Json(PrintableText(text)).dump());  // It is UTF-8.
    EXPECT_EQ(PrintableText(PrintableText(text)), PrintableText(text));
  });
}

}  // namespace
}  // namespace stepbench
