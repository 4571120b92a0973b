#include "bench/catalogue.h"
#include "bench/training/mask_augmentation.h"
#include "core/io/image_file.h"
#include "detectors/patch_cnn/patch_cnn.h"
#include "tests/bench/program.h"

namespace stepbench {
namespace {

using GroundMaskProgram = ProgramTest;

TEST(MaskAugmentation, MovesTheLabelsWithTheImage) {
  MaskExample example{cv::Mat3b::zeros(160, 120), cv::Mat1b::zeros(160, 120)};
  example.ground(cv::Rect(20, 70, 40, 60)) = 255;
  example.bgr.setTo(200, example.ground);
  for (int seed = 0; seed < 10; ++seed) {
    const MaskExample changed = Augmented(example, Random(seed));
    cv::Mat1b green;
    cv::extractChannel(changed.bgr, green, 1);
    EXPECT_GT(cv::countNonZero(changed.ground), 1000);
    EXPECT_LT(cv::countNonZero((green > 30) != (changed.ground > 127)), 200);
  }
}

TEST(BuiltInGroundMask, KeepsTheGroundAndDropsTheBackdrop) {
  const Suite suite = LoadSuite("quick-handheld", Settings::FromArguments({"streams=tuning"}));
  const DetectorFactory factory = ConfigurePatchCnn(OptionsOf({"mask=network"}));
  double ground = 0;
  double backdrop = 0;
  for (int trial = 0; trial < 4; ++trial) {
    const auto simulation = suite.Stage({.trial = trial});
    const Capture capture = simulation->Read(0, factory.info.inputs, /*with_truth=*/true);
    const auto detector = factory.make();
    detector->StartSequence(simulation->calibration(), {.range_m = {0, 0}});
    std::ignore = detector->Detect(capture.frame, [&](std::string_view name, const cv::Mat& mask) {
      ASSERT_EQ(name, "ground-mask");
      ground += cv::mean(mask, capture.truth->labels == kGround)[0] / 255 / 4;
      backdrop += cv::mean(mask, capture.truth->labels == kBackdrop)[0] / 255 / 4;
    });
  }
  EXPECT_GT(ground, 0.9);
  EXPECT_LT(backdrop, 0.1);
}

TEST_F(GroundMaskProgram, TrainedWeightsLoadAndNeedAColourImage) {
  ASSERT_EQ(Stepbench({"train", "ground-mask", "--set", "scenes=2", "--set", "held_out_scenes=1",
                       "--set", "training.updates=2", "-o", At("w")}),
            0)
      << complaint;
  EXPECT_THAT(printed, testing::HasSubstr("IoU"));
  WriteImage(At("depth.png"), cv::Mat1w(48, 64, 1000));
  WriteImage(At("rgb.png"), cv::Mat3b::zeros(96, 128));
  std::vector<std::string> detect = {"detect",
                                     "--depth=" + At("depth.png"),
                                     "--camera=60,60,31.5,23.5",
                                     "--depth-scale=1000",
                                     "--mount=1,90",
                                     "--detector=patch-cnn",
                                     "--set=detector.patch-cnn.mask=network",
                                     "--set=detector.patch-cnn.mask_weights=" + At("w"),
                                     "--stages",
                                     "-o",
                                     At("out")};
  EXPECT_EQ(Stepbench(detect), 2);
  EXPECT_THAT(complaint, testing::HasSubstr("--rgb"));
  detect.push_back("--rgb=" + At("rgb.png"));
  ASSERT_EQ(Stepbench(detect), 0) << complaint;
  EXPECT_EQ(ReadImage(At("out/stages/ground-mask.png")).size(), cv::Size(64, 48));
}

}  // namespace
}  // namespace stepbench
