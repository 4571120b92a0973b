#include "bench/catalogue.h"
#include "bench/dataset/dataset.h"
#include "core/io/image_file.h"
#include "reports/analysis/min_height.h"
#include "tests/bench/program.h"

namespace stepbench {
namespace {

using testing::HasSubstr;

class MinHeightProgram : public ProgramTest {
 protected:
  std::string StatusOfMasks(const std::function<void(cv::Mat1b&)>& draw) {
    for (const std::filesystem::path& path : ListSequences(At("data"))) {
      for (int i = 0, count = SavedSequence(path).FrameCount(); i < count; ++i) {
        cv::Mat1b mask = cv::Mat1b::zeros(240, 320);
        draw(mask);
        WriteImage(At("masks") / path.filename() / FrameFileName(i), mask);
      }
    }
    EXPECT_EQ(Stepbench({"score", At("data"), At("masks"), "--task", "step-edge", "-o", At("run"),
                         "--force"}),
              0)
        << complaint;
    return std::string(MinHeights(LoadRecords(At("run"))).at(0).StatusName());
  }
};

TEST_F(MinHeightProgram, MasksThatIgnoreTheSceneGetNoHeight) {
  const std::string suite =
      SuiteFile("trials = 2\nscene.distance_m = 0.7\nsweep.scene.height_m = [0.03, 0.1]");
  ASSERT_EQ(Stepbench({"generate", suite, "-o", At("data")}), 0) << complaint;
  Random random(1);
  const auto speckle = [&](cv::Mat1b& mask) {
    std::generate(mask.begin(), mask.end(), [&] { return random.Chance(0.05) ? 255 : 0; });
  };
  EXPECT_EQ(StatusOfMasks([](cv::Mat1b& mask) { mask = 255; }), "unreliable");
  EXPECT_EQ(StatusOfMasks([](cv::Mat1b& mask) { mask.rowRange(180, 190) = 255; }), "unreliable");
  EXPECT_EQ(StatusOfMasks(speckle), "unreliable");
  EXPECT_EQ(StatusOfMasks([](cv::Mat1b&) {}), "above-range");
}

TEST_F(MinHeightProgram, LeavesARunWhoseSuiteNamesEverySequence) {
  const std::string suite = SuiteFile(R"(
detectors = ["plane-contour"]
scene.distance_m = 0.7
[sweep]
scene.height_m = [0.04, 0.002]
rig.mount_height_m = [0.06, 0.08])");
  ASSERT_EQ(Stepbench({"min-height", suite, "--trials", "6", "-o", At("run")}), 0) << complaint;
  EXPECT_THAT(printed, HasSubstr("stopped after 6 scenes, as the budget is spent"));
  EXPECT_THAT(printed, HasSubstr("12 were controls"));

  const std::vector<TrialRecord> records = LoadRecords(At("run"));
  EXPECT_THAT(printed, HasSubstr(fmt::format("Played {} sequences", records.size() + 12)));
  EXPECT_EQ(MinHeights(records).size(), 2);
  const Suite saved = LoadSuite(At("run/suite.toml"), {});
  for (const TrialRecord& record : records) {
    const auto& setup = saved.experiments().at(0).setups.at(record.condition_index);
    EXPECT_EQ(setup.condition, record.condition);
    EXPECT_LT(record.trial, setup.trials);
  }
  const Json rows = AccuracyRows("run");
  ASSERT_EQ(Stepbench({"report", At("run")}), 0);
  EXPECT_EQ(AccuracyRows("run"), rows);
}

TEST_F(MinHeightProgram, RefusesWhatCannotBeSearched) {
  const auto refusal = [&](const std::string& toml) {
    EXPECT_EQ(Stepbench({"min-height", SuiteFile(toml), "--detector", "ipm-mrf", "-o", At("r")}),
              2);
    return complaint;
  };
  EXPECT_THAT(refusal("scene.family = 'floor-change'"), HasSubstr("no height to search"));
  EXPECT_THAT(refusal("min_height.range_m = [0.1, 0.05]"), HasSubstr("from a lower height"));
  EXPECT_THAT(refusal("min_height.range_m = [0.1, 0.9]"), HasSubstr("min_height.range_m"));
  EXPECT_THAT(refusal("sweep.min_height.width_m = [0.01, 0.02]"), HasSubstr("cannot be an axis"));
}

}  // namespace
}  // namespace stepbench
