#include "bench/catalogue.h"
#include "bench/papers/patch_paper.h"
#include "bench/training/patch_mining.h"
#include "bench/training/recipe.h"
#include "detectors/patch_cnn/network_input.h"
#include "tests/bench/program.h"

namespace stepbench {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

constexpr std::string_view kSmallStreets = R"(
trials = 5
rig = {preset = "handheld", resolution_px = [240, 320], depth = "ideal"}
scene = {place = "street", height_m = 0.08, distance_m = 2}
)";

class Training : public ProgramTest {
 protected:
  int TrainTiny(const std::vector<std::string>& assignments) {
    std::vector<std::string> arguments = {"train", "paper", "--force", "-o", At("w")};
    for (const auto& list : {tiny, assignments}) {
      for (const std::string& assignment : list) {
        arguments.insert(arguments.end(), {"--set", assignment});
      }
    }
    return Stepbench(arguments);
  }

  std::string streets = SuiteFile(kSmallStreets);
  std::vector<std::string> tiny = {"suite=" + streets, "scenes=5", "mining.counts=[10,30,30]",
                                   "training.epochs=2"};
};

MiningFrame SmallStreet(const std::string& suite) {
  const auto simulation = LoadSuite(suite, {}).Stage({});
  return {simulation->Read(0, {.colour = true, .depth = true}, /*with_truth=*/true),
          simulation->calibration(), simulation->zone()};
}

PaperMining DefaultMining() {
  PaperMining mining;
  mining.Declare(Options());
  return mining;
}

TEST_F(Training, MinesTheRightClassesWithoutTruth) {
  MiningFrame street = SmallStreet(streets);
  const cv::Mat1f to_step_px = DistanceTo(StrictSteps(*std::exchange(street.capture.truth, {})));
  const auto [occlusions, steps, planes] =
      PatchCentres(street, DefaultMining(), {40, 40, 40}, Random(1));
  const auto on_step = [&](cv::Point pixel) { return to_step_px(pixel) == 0; };
  EXPECT_GE(std::ranges::count_if(steps, on_step), 36);
  EXPECT_GE(planes.size(), 30U);
  EXPECT_LE(std::ranges::count_if(planes, on_step), 2);
}

TEST_F(Training, EveryVariantsPatchIsWhatTheDetectorSees) {
  const MiningFrame street = SmallStreet(streets);
  PaperMining mining = DefaultMining();
  mining.counts = {0, 1, 0};
  SaveMasterPatches(At("patches"), MineMasterPatches({1, [&](int) { return std::vector{street}; }},
                                                     mining, false, Random(1), Observer::None()));
  const cv::Point centre =
      PatchCentres(street, mining, {0, 1, 0}, Random(1).Fork(0UL).Fork(0UL))[1].at(0);
  constexpr std::array kChannels = {3, 4, 4, 5, 3};
  for (int variant = 1; variant <= 10; ++variant) {
    const Architecture network = Architecture::OfVariant(variant);
    const LabelledPatch patch = NarrowPatches(LoadMasterPatches(At("patches")), network)[0].at(0);
    const cv::Mat seen = NetworkInput(street.capture.frame,
                                      InputArea(network, {centre, cv::Size(1, 1)}), network.inputs);
    EXPECT_EQ(patch.label, PatchClass::kStep);
    EXPECT_EQ(seen.channels(), kChannels[(variant - 1) % 5]);
    EXPECT_LT(cv::norm(patch.pixels, seen, cv::NORM_INF), 1e-4) << variant;
  }
}

TEST_F(Training, ReusesPatchesAcrossVariantsAndWeightsAcrossRuns) {
  ASSERT_EQ(TrainTiny({}), 0) << complaint;
  EXPECT_THAT(complaint, HasSubstr("Scenes"));
  EXPECT_THAT(printed, HasSubstr("30 step and 30 plane"));
  ASSERT_EQ(TrainTiny({"variant=4"}), 0) << complaint;
  EXPECT_THAT(complaint, testing::AllOf(Not(HasSubstr("Scenes")), HasSubstr("Epochs")));
  const std::string first = printed + ReadFile(At("w"));
  ASSERT_EQ(TrainTiny({"variant=4"}), 0);
  EXPECT_EQ(complaint, "");
  EXPECT_TRUE(printed + ReadFile(At("w")) == first);

  const auto run = [&](int variant) {
    return Stepbench({"run", streets, "--trials", "1", "--detector", "patch-cnn", "--force", "-o",
                      At("run"), "--set",
                      fmt::format("detector.patch-cnn.recipe=paper {} variant={}",
                                  fmt::join(tiny, " "), variant)});
  };
  EXPECT_EQ(run(4), 0) << complaint;
  EXPECT_EQ(run(3), 2);
  EXPECT_THAT(complaint, HasSubstr("has not been trained"));

  WriteFile(streets, "rig.mount_height_m = 0.07\nscene.height_m = 0.02");
  std::ignore = TrainTiny({"variant=4"});
  EXPECT_THAT(complaint, HasSubstr("Scenes"));
}

TEST_F(Training, ReportsACollapseAndFallsBack) {
  ASSERT_EQ(TrainTiny({"training.learning_rate=1", "training.epochs=20"}), 0) << complaint;
  EXPECT_THAT(complaint, HasSubstr("collapsed at a rate of 1."));
  EXPECT_THAT(printed, HasSubstr("rate of 0.001, the better run of two"));
}

TEST_F(Training, MinesADatasetOrLooseImages) {
  ASSERT_EQ(Stepbench({"generate", streets, "-o", At("data")}), 0) << complaint;
  std::filesystem::create_directory(At("depth"));
  for (const auto& sequence : std::filesystem::directory_iterator(At("data"))) {
    if (sequence.is_directory() && std::filesystem::remove_all(sequence.path() / "truth") > 0) {
      std::filesystem::copy(sequence.path() / "depth/000000.png",
                            folder / "depth" / (sequence.path().filename().string() + ".png"));
    }
  }
  ASSERT_EQ(TrainTiny({"frames.dataset=" + At("data"), "variant=3"}), 0) << complaint;
  EXPECT_THAT(printed, HasSubstr("30 step"));

  tiny.insert(tiny.end(), {"frames.depth=" + At("depth"), "frames.camera=211.2,211.2,119.5,159.5"});
  EXPECT_EQ(TrainTiny({}), 2);
  EXPECT_THAT(complaint, HasSubstr("frames.depth_scale"));
  tiny.emplace_back("frames.depth_scale=5000");
  EXPECT_EQ(TrainTiny({"variant=3"}), 2);
  EXPECT_THAT(complaint, HasSubstr("frames.rgb"));
  ASSERT_EQ(TrainTiny({}), 0) << complaint;
  EXPECT_THAT(printed, HasSubstr("30 step"));
}

TEST(PatchPaperTables, GivePooledAndPerImageF1) {
  TrialRecord record{
      .experiment = "patch-low",
      .detector = "patch-cnn",
      .condition = {{"detector.patch-cnn.recipe", {std::string("paper variant=5")}}}};
  record.frames.resize(2);
  record.frames[0].strict_pixels.truths = 10;
  record.frames[1].strict_pixels.truths = 90;
  record.frames[1].strict_pixels.true_positives[kDefaultThreshold] = 90;
  record.frames[1].strict_pixels.false_positives[kDefaultThreshold] = 60;
  EXPECT_THAT(PatchPaperTables({}, {record}).at(1).rows.at(3),
              ElementsAre("#5 normals, 32 px", "0.600", "0.900", "0.720", "0.375", "0.512", "0.684",
                          "0.560"));
}

}  // namespace
}  // namespace stepbench
