#include <set>

#include <gmock/gmock.h>

#include "core/error.h"
#include "core/os/files.h"
#include "reports/analysis/permutation.h"
#include "reports/gate/baseline.h"
#include "reports/gate/compare.h"
#include "reports/pages/escape.h"
#include "reports/pages/verdict_pages.h"
#include "tests/reports/gate_runs.h"

namespace stepbench {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

std::set<std::string> FailedFigures(const Verdict& verdict) {
  EXPECT_THAT(verdict.problems, IsEmpty());
  std::set<std::string> figures;
  for (const Check& check : verdict.checks) {
    if (check.finding == Finding::kFailed) {
      figures.insert(check.figure);
    }
  }
  return figures;
}

TEST(Gate, PValueIsTheSignTestsHoweverOftenATestIsRepeated) {
  PairedTest test{.base = std::vector<Share>(20, {0, 1})};
  test.next = test.base;
  std::fill_n(test.next.begin(), 4, Share{1, 1});
  EXPECT_NEAR(FamilyWisePValues({test})[0], 1.0 / 16, 0.012);
  EXPECT_EQ(FamilyWisePValues({test, test, test})[0], FamilyWisePValues({test})[0]);

  PairedTest other = test;
  std::ranges::reverse(other.next);
  EXPECT_NEAR(FamilyWisePValues({test, other})[0], 31.0 / 256, 0.016);
}

TEST(Gate, FailsADistanceThatWorsensOrIsNoLongerGiven) {
  const Snapshot base = MadeUpRun({});
  EXPECT_THAT(FailedFigures(Compare(base, MadeUpRun({.distance_error_m = 0.02}))),
              ElementsAre("distance error"));
  EXPECT_THAT(FailedFigures(Compare(base, MadeUpRun({.distance_error_m = std::nullopt}))),
              ElementsAre("hits with a distance"));
  EXPECT_THAT(FailedFigures(Compare(base, MadeUpRun({.distance_error_m = 0.001}))), IsEmpty());
}

TEST(Gate, NewSuiteCannotLoosenAMarginButTheCommandLineCan) {
  Snapshot base = MadeUpRun({});
  Snapshot next = MadeUpRun({.distance_error_m = 0.02});
  const GateKeys loose = {{"gate.margin.distance_error_m", 0.05}};
  EXPECT_THAT(FailedFigures(Compare(base, next, loose)), IsEmpty());
  next.experiments[0].gate = loose;
  EXPECT_THAT(FailedFigures(Compare(base, next)), Not(IsEmpty()));
  base.experiments[0].gate = loose;
  EXPECT_THAT(FailedFigures(Compare(base, next)), IsEmpty());
}

TEST(Gate, AtAPassableStepMoreDetectionsAreWorse) {
  const auto run = [](double recall) {
    std::vector<TrialRecord> records =
        MadeUpRecords({.recall = {recall, 1, 1, 1}, .precision = 2}, Random(1), 0);
    for (TrialRecord& record : records) {
      record.passable = record.condition_index == 0;
    }
    return SnapshotOfRecords(records);
  };
  EXPECT_THAT(FailedFigures(Compare(run(0), run(1))), ElementsAre("stops at passable steps"));
  EXPECT_THAT(FailedFigures(Compare(run(1), run(0))), IsEmpty());
}

TEST(Gate, RequirementsFailWhatIsShortOrNotMeasured) {
  Snapshot run = MadeUpRun({});
  const auto fails = [&](const std::string& key, double limit) {
    return !FailedFigures(Compare(run, run, {{key, limit}})).empty();
  };
  EXPECT_FALSE(fails("gate.at_least.precision", 0.7));
  EXPECT_TRUE(fails("gate.at_least.precision", 0.8));
  EXPECT_TRUE(fails("gate.at_most.height_error_m", 1));
  EXPECT_TRUE(fails("gate.at_most.h90_m", 0.03));
  run.entries[0].heights = {{.status = "measured", .at_most_m = 0.03}};
  EXPECT_FALSE(fails("gate.at_most.h90_m", 0.03));
  EXPECT_TRUE(fails("gate.at_most.h90_m", 0.029));
  run.entries[0].heights = {{.status = "unreliable"}};
  EXPECT_TRUE(fails("gate.at_most.h90_m", 1));
}

TEST(Gate, TimesOfSeparateRunsFailOnlyOnRequest) {
  const Snapshot base = MadeUpRun({});
  const Snapshot slow = MadeUpRun({.time_ms = 30});
  EXPECT_THAT(FailedFigures(Compare(base, slow)), IsEmpty());
  EXPECT_THAT(FailedFigures(Compare(base, slow, {{"gate.margin.separate_time", 1}})),
              ElementsAre("median time", "p95 time"));
  EXPECT_THAT(FailedFigures(Compare(base, MadeUpTimedRun({.time_ms = 13}))), Contains("time"));
}

TEST(Gate, AStallFailsThoughTheMedianIsUnmoved) {
  EXPECT_THAT(FailedFigures(JudgeTimes(MadeUpTimedRun({.stall_ms = 100}))),
              ElementsAre("p95 time"));
}

TEST(Gate, FirstDetectionIsComparedAndCanBeRequired) {
  const Snapshot far = MadeUpRun({});
  const Snapshot near = MadeUpRun({.sight_m = 0.6});
  EXPECT_THAT(FailedFigures(Compare(far, near)), ElementsAre("first detection"));
  EXPECT_THAT(FailedFigures(Compare(near, far)), IsEmpty());
  const GateKeys required = {{"gate.at_least.first_detection_m", 0.7}};
  EXPECT_THAT(FailedFigures(Compare(far, far, required)), IsEmpty());
  EXPECT_THAT(FailedFigures(Compare(near, near, required)),
              ElementsAre("required first detection"));
}

TEST(Gate, GivesNoVerdictWithoutTheMeans) {
  const Snapshot base = MadeUpRun({});
  EXPECT_THAT(Compare(base, {}).problems, Contains(HasSubstr("NEW is empty")));
  EXPECT_THAT(Compare(MadeUpTimedRun({}), base).problems, Contains(HasSubstr("old is missing")));
  Snapshot other = base;
  other.simulator_version = 2;
  EXPECT_THAT(Compare(base, other).problems, Contains(HasSubstr("version")));
  other = base;
  other.entries[0].rows.clear();
  EXPECT_THAT(Compare(base, other).problems, Contains(HasSubstr("no trial in both")));
  EXPECT_THAT(Compare(MadeUpRun({.trials = 4, .controls = 4}),
                      MadeUpRun({.recall = {}, .trials = 4, .controls = 4}))
                  .problems,
              Contains(HasSubstr("too few")));
}

TEST(Gate, BaselineGivesTheVerdictOfItsRun) {
  const TemporaryFolder folder;
  const Snapshot base = MadeUpRun({});
  const Snapshot next = MadeUpTimedRun({.precision = 0.6, .false_alarms = 0.1, .time_ms = 13});
  SaveBaseline(folder / "base", base);
  SaveBaseline(folder / "next", next);
  EXPECT_EQ(VerdictJunit(Compare(ReadRunOrBaseline(folder / "base").snapshot,
                                 ReadRunOrBaseline(folder / "next").snapshot)),
            VerdictJunit(Compare(base, next)));
  EXPECT_LT(std::filesystem::file_size(folder / "base"), 25'000);

  std::string text = ReadFile(folder / "base");
  WriteFile(folder / "base", text.replace(text.find("0/1"), 3, "0/x"));
  EXPECT_THROW(std::ignore = ReadRunOrBaseline(folder / "base"), InputError);
}

TEST(Gate, NamesStayText) {
  const std::string name = "=<b>\"a\",'b'|`c`&\n\x1b\xff";
  const Verdict verdict = Compare(MadeUpRun({}), MadeUpRun({.name = name, .precision = 0.5}));
  const std::string markup = "=&lt;b&gt;&quot;a&quot;,&#39;b&#39;|`c`&amp;\\x0a\\x1b\uFFFD";
  const std::string html = VerdictHtml(verdict, {{.caption = name, .replay = {"replay", name}}});
  for (const std::string& page : {VerdictJunit(verdict), html}) {
    EXPECT_THAT(page, HasSubstr(markup));
    EXPECT_THAT(page, Not(HasSubstr("<b>")));
  }
  EXPECT_THAT(VerdictMarkdown(verdict), HasSubstr(R"(| up: =&lt;b&gt;"a",'b'\|\`c\`&amp;\\x0a)"));
  EXPECT_THAT(VerdictText(verdict), Not(HasSubstr("\x1b")));
  EXPECT_EQ(ShellArgument("runs/a-1"), "runs/a-1");
  EXPECT_EQ(ShellArgument("it's $(x)"), R"('it'\''s $(x)')");
  EXPECT_EQ(ShellArgument("a\n'"), R"($'a\x0a\x27')");
}

}  // namespace
}  // namespace stepbench
