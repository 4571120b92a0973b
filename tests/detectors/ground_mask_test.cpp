#include "detectors/ground_mask/ground_mask.h"

#include "core/os/files.h"
#include "core/os/parallel.h"
#include "detectors/patch_cnn/patch_cnn.h"
#include "detectors/torch.h"
#include "tests/detectors/depth_scenes.h"
#include "tests/support.h"

namespace stepbench {
namespace {

TEST(WindowsOnGround, SkipsTheTwoWindowsThatHaveAHoleAtATopCorner) {
  cv::Mat1b ground(100, 100, 255);
  ground(40, 50) = 0;
  std::vector<cv::Point> skipped;
  cv::findNonZero(~WindowsOnGround(ground, {-15, -15, 32, 32}), skipped);
  EXPECT_THAT(skipped, testing::ElementsAre(cv::Point(34, 55), cv::Point(65, 55)));
}

// Ground is blue, and lies to one side of a random column.
MaskExample BlueGround(Random random) {
  MaskExample example{cv::Mat3b(48, 64, cv::Vec3b(60, 60, 200)), cv::Mat1b::zeros(48, 64)};
  const int edge = 16 + random.Below(32);
  example.ground.colRange(random.Chance(0.5) ? cv::Range(0, edge) : cv::Range(edge, 64)) = 255;
  example.bgr.setTo(cv::Scalar(200, 60, 60), example.ground);
  return example;
}

TEST(MaskNetwork, LearnsAndGivesTheSameBitsOnOneThread) {
  SKIP_WITHOUT_TORCH();
  const auto train = [] {
    return Torch().train_mask_network(BlueGround, {.updates = 30, .batch = 6},
                                      Random(1, Use::kTraining), {});
  };
  const MaskWeights weights = train();
  for (int seed = 0; seed < 4; ++seed) {
    const auto [bgr, ground] = BlueGround(Random(seed));
    EXPECT_LT(cv::countNonZero(Torch().segment_ground(weights, bgr, bgr.size()) != ground), 150);
  }
  OnOneThread([&] { EXPECT_TRUE(train() == weights); });
}

TEST(MaskWeights, SurviveSavingAndAreRefusedWhenDamaged) {
  MaskWeights weights = MaskWeights::Initial(Random(1));
  EXPECT_TRUE(MaskWeights::Parse(weights.Save(), "a") == weights);
  EXPECT_THAT([&] { return MaskWeights::Parse(weights.Save().substr(0, 999), "cut.weights"); },
              IsRefusedWith("cut.weights", "train ground-mask"));
  weights.arrays[3].pop_back();
  EXPECT_THAT([&] { return MaskWeights::Parse(weights.Save(), "a"); }, IsRefusedWith("array 3"));
}

class MaskFiles : public testing::Test {
 protected:
  [[nodiscard]] DetectorFactory Masked(const std::string& name) const {
    return ConfigurePatchCnn(OptionsOf({"mask=files", "mask_path=" + (folder / name).string()}));
  }

  TemporaryFolder folder;
  StepView view = StepView::Robot(0.02);
  Frame frame = view.Render();
};

TEST_F(MaskFiles, OneImageIsScaledAndLeavesTheScoresOnGroundAlone) {
  cv::Mat4b left(120, 160, cv::Vec4b(0, 0, 0, 255));
  left.colRange(0, 80) = cv::Vec4b(0, 1, 0, 255);
  WriteImage(folder / "left.png", left);
  cv::Mat1b expected = view.Detect(ConfigurePatchCnn(Options()), frame).score;
  ASSERT_GT(cv::countNonZero(expected.col(143)) * cv::countNonZero(expected.col(144)), 0);
  expected.colRange(144, 320) = 0;
  EXPECT_TRUE(Masked("left.png").info.stateless);
  EXPECT_EQ(cv::countNonZero(view.Detect(Masked("left.png"), frame).score != expected), 0);
}

TEST_F(MaskFiles, AFolderIsReadByFrameNumberInEverySequence) {
  WriteImage(folder / "masks/000000.png", cv::Mat1b::zeros(240, 320));
  WriteImage(folder / "masks/000001.png", cv::Mat1b::ones(240, 320));
  EXPECT_FALSE(Masked("masks").info.stateless);
  const auto detector = Masked("masks").make();
  const auto marked = [&] { return cv::countNonZero(detector->Detect(frame, {}).score); };
  for (int sequence = 0; sequence < 2; ++sequence) {
    detector->StartSequence({view.camera, view.base_from_camera}, view.zone);
    EXPECT_EQ(marked(), 0);
    EXPECT_GT(marked(), 0);
    EXPECT_THAT(marked, IsRefusedWith("000002.png", "every frame"));
  }
}

TEST_F(MaskFiles, MistakesAreRefused) {
  WriteImage(folder / "square.png", cv::Mat1b::ones(64, 64));
  EXPECT_THAT([&] { return view.Detect(Masked("square.png"), frame); },
              IsRefusedWith("square.png", "64x64", "320x240"));
  EXPECT_THAT([&] { return Masked("."); }, IsRefusedWith("000000.png"));
  EXPECT_THAT([] { return GroundMask(OptionsOf({"mask=files"})); }, IsRefusedWith("mask_path"));
  EXPECT_THAT([&] { return GroundMask(OptionsOf({"mask_path=" + folder.path().string()})); },
              IsRefusedWith("\"files\""));
}

}  // namespace
}  // namespace stepbench
