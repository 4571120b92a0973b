// Files as earlier versions stored them. They never change, and every version must open them.

#include "bench/scoring/saved_masks.h"
#include "tests/bench/program.h"

namespace stepbench {
namespace {

class StoredSamples : public ProgramTest {
 protected:
  StoredSamples() {
    std::filesystem::copy(STEPBENCH_SOURCE_DIR "/tests/samples", folder.path(),
                          std::filesystem::copy_options::recursive);
  }

  // Later versions may add figures, but must give the stored ones.
  void ExpectFigures(const Json& stored, const std::string& run) const {
    ASSERT_GT(stored.at("recall").at("value"), 0);
    const Json row = AccuracyRows(run).at(0);
    for (const auto& [key, value] : stored.items()) {
      EXPECT_EQ(row.at(key), value) << key;
    }
  }
};

TEST_F(StoredSamples, ARunGivesItsFiguresAndMasks) {
  for (const std::string run : {"run-1", "run-2", "run-3", "run-4"}) {
    const Json stored = AccuracyRows(run).at(0);
    ASSERT_EQ(Stepbench({"report", At(run)}), 0) << complaint;
    ExpectFigures(stored, run);
    EXPECT_GT(cv::countNonZero(LoadMasks(At(run), {}, 0).at(0).Unpack()), 0);
  }
}

TEST_F(StoredSamples, ABaselineAgreesWithItsRun) {
  EXPECT_EQ(Stepbench({"compare", At("baseline-1.json"), At("run-1")}), 0) << printed << complaint;
}

TEST_F(StoredSamples, ADatasetAndItsPredictionsGiveTheSameFigures) {
  ASSERT_EQ(Stepbench({"score", At("dataset-1"), At("predictions-1"), "-o", At("again")}), 0)
      << complaint;
  ExpectFigures(AccuracyRows("run-1").at(0), "again");
}

TEST_F(StoredSamples, ADatasetGivesTheFiguresOfItsRun) {
  for (const std::string format : {"2", "3", "4"}) {
    const std::string dataset = At("dataset-" + format);
    ASSERT_EQ(
        Stepbench({"detect", dataset, "--detector=plane-contour", "-o", At("masks"), "--force"}), 0)
        << complaint;
    ASSERT_EQ(Stepbench({"score", dataset, At("masks"), "-o", At("again"), "--force"}), 0)
        << complaint;
    ExpectFigures(AccuracyRows("run-" + format).at(0), "again");
  }
}

TEST_F(StoredSamples, WeightsFindAStep) {
  const std::string suite = SuiteFile(R"(
    trials = 1
    detectors = ["patch-cnn"]
    rig.preset = "handheld"
    scene.height_m = 0.15
    [detector.patch-cnn]
    weights = "weights/patch-2.weights"
    mask = "network"
    mask_weights = "weights/mask-1.weights")");
  ASSERT_EQ(Stepbench({"run", suite, "-o", At("run")}), 0) << complaint;
  EXPECT_GT(AccuracyRows("run").at(0).at("recall").at("value"), 0.5);
}

TEST_F(StoredSamples, ALaterFormatIsRefusedByName) {
  const std::string record = At("run-1/records/e00-d00-c000-t0000.json");
  Json json = Json::parse(ReadFile(record));
  json["format"] = 999;
  WriteJson(record, json);
  EXPECT_EQ(Stepbench({"report", At("run-1")}), 2);
  EXPECT_THAT(complaint, testing::HasSubstr("Upgrade"));
}

}  // namespace
}  // namespace stepbench
