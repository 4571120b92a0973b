#include "core/random.h"
#include "reports/analysis/summary.h"
#include "reports/pages/csv.h"
#include "reports/pages/text_table.h"
#include "tests/reports/records.h"
#include "tests/support.h"

namespace stepbench {
namespace {

Value OneOf(Random& random, std::initializer_list<const char*> names) {
  return {std::string(random.Pick(names))};
}

// Sixty scenes at four heights. A scene's luck holds at all of them.
std::vector<TrialRecord> RunInTheField(
    const Random& world, const std::function<bool(const Condition&, Random&)>& fails) {
  std::vector<TrialRecord> records;
  for (int trial = 0; trial < 60; ++trial) {
    Random random = world.Fork(trial);
    const Value look_alike = OneOf(random, {"none", "none", "paint", "puddle", "leaves", "grate"});
    const Condition drawn = {
        {"look_alike", look_alike},
        {"light", OneOf(random, {"day", "day", "sun", "dusk", "night"})},
        {"floor", OneOf(random, {"asphalt", "pavers", "grass", "gravel", "tile", "wood"})},
        {"wetness", {look_alike.Text() == "puddle" || random.Chance(0.2) ? 0.8 : 0.0}},
        {"edge_angle_deg", {random.Spread(25)}}};
    FrameRecord control = FrameWith(0, 0);
    control.false_blob = fails(drawn, random);
    const bool missed = random.Chance(0.3);
    for (int height = 0; height < 4; ++height) {
      TrialRecord& record = records.emplace_back(
          TrialWith({FrameWith(0, missed ? 0 : 10)}, {control}, trial, height));
      record.drawn = drawn;
      record.simulator_version = 1;
    }
  }
  return records;
}

TEST(Trouble, NamesWhereFalseStopsGatherAndNotWhatGoesWithIt) {
  const auto records = RunInTheField(Random(1), [](const Condition& drawn, Random& random) {
    return random.Chance(drawn[0].second.Text() == "puddle" ? 0.9 : 0.04);
  });
  const Summary summary = Summarise(records);
  ASSERT_EQ(summary.detectors[0].troubles.size(), 1);
  const Trouble& trouble = summary.detectors[0].troubles[0];
  const auto count = [&](bool on_puddle, bool stopped) {
    return std::ranges::count_if(records, [&](const TrialRecord& r) {
      return r.condition_index == 0 && (!on_puddle || r.drawn[0].second.Text() == "puddle") &&
             (!stopped || r.control_frames[0].false_blob);
    });
  };
  EXPECT_THAT(trouble.Sentence(),
              testing::StartsWith(
                  fmt::format("{} of its {} false stops were on puddles, against {} of 60 controls",
                              count(true, true), count(false, true), count(true, false))));
  EXPECT_THAT(SummaryTable(summary), testing::HasSubstr("were on puddles"));
  EXPECT_THAT(FramesCsv(records), testing::AllOf(testing::HasSubstr(",drawn_look_alike,"),
                                                 testing::HasSubstr(",puddle,")));
}

TEST(Trouble, IsSeldomFoundWhereFailuresFallByChance) {
  constexpr int kRuns = 300;
  std::size_t found = 0;
  for (int run = 0; run < kRuns; ++run) {
    const auto records = RunInTheField(
        Random(2).Fork(run), [](const Condition&, Random& random) { return random.Chance(0.2); });
    std::vector<const TrialRecord*> all;
    std::ranges::transform(records, std::back_inserter(all), [](const auto& r) { return &r; });
    found += FindTrouble(all).size();
  }
  EXPECT_LE(found, 40);  // 5% of 300, for misses and for stops, is 30.
}

TEST(Coverage, NamesWhatNoTrialMet) {
  auto records = RunInTheField(Random(1), [](const Condition&, Random&) { return false; });
  std::erase_if(records,
                [](const TrialRecord& record) { return record.drawn[1].second.Text() == "dusk"; });
  EXPECT_THAT(Summarise(records).detectors[0].not_covered,
              testing::ElementsAre("rough ground", "shiny floors", "dusk", "small things",
                                   "stereo ghosts", testing::HasSubstr("never simulated")));
  EXPECT_THAT(NotCoveredText(Summarise({TrialWith({})})), testing::HasSubstr("not recorded"));
}

}  // namespace
}  // namespace stepbench
