#include "bench/catalogue.h"
#include "bench/suite/suite_file.h"
#include "tests/bench/program.h"

namespace stepbench {
namespace {

using SuiteTest = ProgramTest;

TEST_F(SuiteTest, EveryBuiltInSuiteLoads) {
  EXPECT_LE(BuiltInSuites().size(), 12U);
  for (const auto files = {BuiltInSuites(), BuiltInSuiteParts()};
       const Resource& file : std::views::join(files)) {
    EXPECT_FALSE(LoadSuite(std::filesystem::path(file.name).stem(), {}).Trials().empty())
        << file.name;
  }
}

TEST_F(SuiteTest, ConditionsAreTheProductOfTheAxesAndHeightsShareControls) {
  const Suite suite = LoadSuite(
      SuiteFile("trials = 3\n[sweep]\nscene.height_m = [0.02, 0.04]\nrig.speed_mps = [0.2, 0.3]"),
      {});
  const std::vector<stepbench::Setup>& setups = suite.experiments().at(0).setups;
  ASSERT_EQ(setups.size(), 4U);
  EXPECT_EQ(ConditionText(setups[1].condition), "scene.height_m = 0.02, rig.speed_mps = 0.3");
  EXPECT_EQ(setups[1].world.rig.motion.speed_mps, 0.3);
  EXPECT_EQ(std::ranges::count_if(suite.Trials(), &TrialSpec::control), 2 * 3);
  EXPECT_EQ(suite.Trials().size(), (4U + 2U) * 3U);
}

TEST_F(SuiteTest, EachRunOfTheIpmPaperHasASceneOfItsOwn) {
  const Suite suite = LoadSuite("ipm-obstacles", {});
  std::set<double> distances_m;
  for (const TrialSpec& spec : suite.Trials()) {
    distances_m.insert(suite.Stage(spec)->scene().hazard.distance_m);
  }
  EXPECT_EQ(suite.Trials().size(), 100U);
  EXPECT_EQ(distances_m.size(), 50U);  // Which each shares with its control.
}

TEST_F(SuiteTest, SettingASweptKeyReplacesItsAxis) {
  const auto conditions = [](const std::string& assignment) {
    return LoadSuite("quick", Settings::FromArguments({assignment}))
        .experiments()
        .at(1)
        .setups.size();
  };
  EXPECT_EQ(conditions("scene.height_m=0.05"), 1U);
  EXPECT_EQ(conditions("scene.height_m=[0.05, 0.1]"), 2U);
  EXPECT_EQ(conditions("sweep.scene.height_m=[0.05, 0.1, 0.2]"), 3U);
}

TEST_F(SuiteTest, ASavedSuiteMeansTheSame) {
  const Suite suite = LoadSuite("training-handheld", Settings::FromArguments({"seed=0"}));
  SaveSuiteInRun(folder.path(), suite.Text());
  const Suite again = LoadSuite(At("suite.toml"), {});
  EXPECT_EQ(again.experiments().at(0).toml, suite.experiments().at(0).toml);
  EXPECT_EQ(again.experiments().at(0).setups.back().world.rig.camera,
            suite.experiments().at(0).setups.back().world.rig.camera);
}

TEST_F(SuiteTest, AnOverrideOfASavedSuiteCarriesItsOwnDefaults) {
  SaveSuiteInRun(folder.path(), LoadSuite("quick-robot", {}).Text());
  const Suite suite = LoadSuite(At("suite.toml"), Settings::FromArguments({"rig.preset=handheld"}));
  EXPECT_EQ(suite.experiments().at(0).setups.at(0).world.rig.mount.height_m, 1.37);
}

TEST_F(SuiteTest, AKeyMayServeOnlySomeConditions) {
  const Suite suite = LoadSuite(
      SuiteFile("scene.profile = 'rounded'\nsweep.scene.family = ['step-up', 'curb']"), {});
  EXPECT_THAT(suite.experiments().at(0).toml, testing::HasSubstr("\nprofile = \"rounded\""));
}

TEST_F(SuiteTest, MistakesExitWithStatusTwoBeforeAnyWork) {
  const std::vector<std::pair<std::string, std::string>> mistakes = {
      {"[scene]\nhieght_m = 0.1",
       "s.toml:3: scene.hieght_m is not a key here. Did you mean scene.height_m?"},
      {"trials = 'many'", "s.toml:2: trials is \"many\", but must be a number"},
      {"[sweep]\nscene.height_m = [0.02, 20]", "s.toml:3: scene.height_m is 20, but must be from"},
      {"sweep.scene.height_m = 0.02", "must be a list"},
      {"detector.patch-cnn.wieghts = 'w'", "Did you mean detector.patch-cnn.weights?"},
      {"score.range_m = [3, 4]", "already past the scored 3 to 4 m"},
      {"rig.pitch_down_deg = 70", "the hazard is never within score.range_m"},
      {"include = ['gate']\nrig.preset = 'sidewalk'", "already past the scored 1 to 3 m"},
      {"scene.profile = 'rounded'", "list keys --set scene.family=step-up"},
      {"sweep.detector.flow-mrf.lambda = [1, 2]", "not among `detectors`"},
      {"rig.nearest_floor_m = 0.2\nrig.pitch_down_deg = 5", "sets the pitch too"},
      {"include = ['s.toml']", "leads back to itself"},
  };
  for (const auto& [toml, message] : mistakes) {
    EXPECT_EQ(Stepbench({"run", SuiteFile("detectors = ['ipm-mrf']\n" + toml), "-o", At("run")}),
              2);
    EXPECT_THAT(complaint, testing::HasSubstr(message));
    EXPECT_FALSE(std::filesystem::exists(At("run")));
  }
}

}  // namespace
}  // namespace stepbench
