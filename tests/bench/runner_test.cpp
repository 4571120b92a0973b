#include "bench/run/runner.h"

#include <set>

#include "bench/catalogue.h"
#include "core/os/parallel.h"
#include "tests/bench/program.h"

namespace stepbench {
namespace {

using Runner = ProgramTest;

TEST_F(Runner, TheOrderOfPlaySaysNothingOfTheCondition) {
  const Suite suite =
      LoadSuite(SuiteFile("trials = 24\nrig.resolution_px = [64, 64]\nscene.variation = false\n"
                          "sweep.scene.height_m = [0.02, 0.1]"),
                {});
  std::vector<TrialSpec> played;
  const Workload workload{.open = std::bind_front(&Suite::Stage, &suite),
                          .detectors = [&](const TrialSpec& spec) {
                            played.push_back(spec);
                            return DetectorPools();
                          }};
  Progress progress(Observer::None(), "", 72);
  WithThreads(1, [&] { RunTrials(suite.Trials(), workload, progress); });

  ASSERT_EQ(played.size(), 72U);
  std::set<std::pair<std::size_t, int>> places;
  for (std::size_t i = 0; i < played.size(); ++i) {
    places.emplace(i % 3, played[i].control ? -1 : played[i].condition_index);
  }
  EXPECT_EQ(places.size(), 9U);
}

TEST_F(Runner, ExtraControlsNarrowTheFalseRatesAlone) {
  const std::string suite = SuiteFile("trials = 2\ndetectors = ['plane-contour']");
  ASSERT_EQ(Stepbench({"run", suite, "-o", At("few")}), 0) << complaint;
  ASSERT_EQ(Stepbench({"run", suite, "--set", "controls=6", "-o", At("many")}), 0) << complaint;
  const Json few = AccuracyRows("few").at(0);
  const Json many = AccuracyRows("many").at(0);
  EXPECT_EQ(many["trials"], 2);
  EXPECT_EQ(many["controls"], 6);
  EXPECT_EQ(many["recall"], few["recall"]);
  EXPECT_EQ(many["detection_rate"], few["detection_rate"]);
  EXPECT_LT(many["false_alarm_rate"]["high"], few["false_alarm_rate"]["high"]);
}

TEST_F(Runner, APassableStepIsANuisance) {
  ASSERT_EQ(
      Stepbench({"run",
                 SuiteFile("trials = 2\ndetectors = ['plane-contour']\n"
                           "score.passable_below_m = 0.1\nsweep.scene.height_m = [0.05, 0.1]"),
                 "-o", At("run")}),
      0);
  const Json rows = AccuracyRows("run");
  EXPECT_GT(rows[0]["nuisance_rate"]["value"], 0);
  EXPECT_EQ(rows[0]["nuisance_rate"], rows[0]["detection_rate"]);
  EXPECT_TRUE(rows[1]["nuisance_rate"]["value"].is_null());
  EXPECT_EQ(Json::parse(ReadFile(At("run/summary.json")))["totals"][0]["recall"],
            rows[1]["recall"]);
}

TEST_F(Runner, ADetectorWithStateIsMeasuredBeyondTheScoredRange) {
  ASSERT_EQ(Stepbench({"run", SuiteFile("trials = 1\ndetectors = ['ipm-mrf', 'plane-contour']"),
                       "-o", At("run")}),
            0);
  EXPECT_GT(AccuracyRows("run")[0]["by_distance"].back()["distance_m"], 0.8);
  EXPECT_LT(AccuracyRows("run")[1]["by_distance"].back()["distance_m"], 0.65);
}

TEST_F(Runner, ARobotThatNeverGotALookHasMissedAndFailsARequirement) {
  ASSERT_EQ(Stepbench({"run",
                       SuiteFile("trials = 12\ndetectors = ['level-jump']\n"
                                 "rig = {speed_mps = 0.55, rate_hz = 1}"),
                       "-o", At("run")}),
            0)
      << complaint;
  const Json row = AccuracyRows("run")[0];
  const int skipped = row["skipped_over"];
  EXPECT_GT(skipped, 0);
  EXPECT_EQ(row["trials"], 12);
  EXPECT_DOUBLE_EQ(row["detection_rate"]["value"], (12 - skipped) / 12.0);
  EXPECT_THAT(printed, testing::HasSubstr("between two frames"));
  EXPECT_EQ(
      Stepbench({"compare", At("run"), At("run"), "--set", "gate.at_least.detection_rate=0.99"}),
      1);
}

TEST_F(Runner, AMonocularDetectorIsNotApplicableToOneFrame) {
  ASSERT_EQ(Stepbench({"run",
                       SuiteFile("trials = 1\ndetectors = ['parallax', 'level-jump']\n"
                                 "rig.path = 'still'\nscene.distance_m = 0.4"),
                       "-o", At("run")}),
            0)
      << complaint;
  const Json rows = AccuracyRows("run");
  EXPECT_EQ(rows[0]["applicable"], false);
  EXPECT_TRUE(rows[0]["detection_rate"]["value"].is_null());
  EXPECT_EQ(rows[1]["detection_rate"]["value"], 1);
}

TEST_F(Runner, EveryReportNamesItsSensor) {
  ASSERT_EQ(Stepbench({"run",
                       SuiteFile("trials = 1\ndetectors = ['level-jump']\n"
                                 "rig.resolution_px = [128, 96]\n"
                                 "sweep.rig.preset = ['sidewalk', 'robot']"),
                       "-o", At("run")}),
            0)
      << complaint;
  EXPECT_EQ(AccuracyRows("run")[0]["sensor"], "realsense-d435");
  EXPECT_EQ(AccuracyRows("run")[1]["sensor"], "ideal");
  const std::string of_run = printed;
  ASSERT_EQ(Stepbench({"compare", At("run"), At("run")}), 0);
  for (const std::string& text :
       {of_run, printed, ReadFile(At("run/report.html")), ReadFile(At("run/summary.csv"))}) {
    EXPECT_THAT(text, testing::HasSubstr("realsense-d435"));
  }
}

TEST_F(Runner, ADriveIsScoredAllTheWay) {
  ASSERT_EQ(Stepbench({"run", "drive", "--trials", "1", "--set", "scene.distance_m=3", "--detector",
                       "plane-contour", "-o", At("run")}),
            0)
      << complaint;
  EXPECT_NEAR(AccuracyRows("run")[0]["driven_m"], 2.8, 0.35);
  EXPECT_THAT(printed, testing::HasSubstr("false stops per 100 m"));
}

TEST_F(Runner, AReplayDrawsTheStages) {
  ASSERT_EQ(
      Stepbench({"run", SuiteFile("trials = 1\ndetectors = ['ipm-mrf']\nscene.distance_m = 0.5"),
                 "-o", At("run")}),
      0);
  ASSERT_EQ(Stepbench({"replay", At("run"), "s-c00-t000", "-o", At("again")}), 0) << complaint;
  EXPECT_TRUE(std::filesystem::exists(At("again/overlay/000002.png")));
  EXPECT_TRUE(std::filesystem::exists(At("again/stages/edges/000002.png")));
  EXPECT_EQ(Stepbench({"replay", At("run"), "s-c00-t001", "-o", At("none")}), 2);
}

}  // namespace
}  // namespace stepbench
