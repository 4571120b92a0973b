#include "bench/dataset/dataset.h"
#include "core/io/calibration/camera_file.h"
#include "core/io/image_file.h"
#include "core/io/recording/pose_file.h"
#include "core/io/table_file.h"
#include "tests/bench/program.h"

namespace stepbench {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

constexpr std::string_view kSmallSuite =
    "trials = 2\nscene.distance_m = 0.8\nsweep.scene.height_m = [0.03, 0.1]";

class Pipeline : public ProgramTest {
 protected:
  // Scores what `predict` makes of each frame's truth.
  Json ScoreOf(const std::string& task,
               const std::function<cv::Mat1b(const FrameTruth&)>& predict) {
    for (const fs::path& path : ListSequences(At("data"))) {
      SavedSequence sequence(path);
      for (int i = 0; i < sequence.FrameCount(); ++i) {
        WriteImage(At("guess") / path.filename() / FrameFileName(i),
                   predict(*sequence.Read(i, {}, true).truth));
      }
    }
    EXPECT_EQ(
        Stepbench({"score", At("data"), At("guess"), "--task", task, "-o", At("run"), "--force"}),
        0)
        << complaint;
    return AccuracyRows("run");
  }
};

TEST_F(Pipeline, RunEqualsGenerateDetectAndScore) {
  const std::string suite = SuiteFile(kSmallSuite);
  ASSERT_EQ(Stepbench({"generate", suite, "-o", At("data")}), 0) << complaint;
  for (const std::string detector : {"ipm-mrf", "patch-cnn", "plane-contour"}) {
    ASSERT_EQ(Stepbench({"run", suite, "--detector", detector, "-o", At("run"), "--force"}), 0)
        << complaint;
    ASSERT_EQ(Stepbench({"detect", At("data"), "--detector", detector, "-o", At("p"), "--force"}),
              0)
        << complaint;
    ASSERT_EQ(Stepbench({"score", At("data"), At("p"), "-o", At("scored"), "--force"}), 0)
        << complaint;
    EXPECT_EQ(AccuracyRows("run"), AccuracyRows("scored"));
    EXPECT_GT(AccuracyRows("run").at(0).at("recall").at("value"), 0) << detector;
  }
}

TEST_F(Pipeline, FramesAndFiguresAreTheSameOnOneThreadAndOnTwo) {
  const std::string suite = SuiteFile(kSmallSuite);
  for (const std::string threads : {"1", "2"}) {
    ASSERT_EQ(Stepbench({"generate", suite, "--threads", threads, "-o", At("data" + threads)}), 0);
    ASSERT_EQ(Stepbench({"run", suite, "--detector", "ipm-mrf", "--detector", "patch-cnn",
                         "--threads", threads, "-o", At("run" + threads)}),
              0);
  }
  int files = 0;
  for (const fs::path& file : fs::recursive_directory_iterator(At("data1"))) {
    if (fs::is_regular_file(file)) {
      ASSERT_TRUE(ReadFile(file) == ReadFile(At("data2") / file.lexically_relative(At("data1"))))
          << file;
      ++files;
    }
  }
  EXPECT_GT(files, 200);
  EXPECT_EQ(AccuracyRows("run1"), AccuracyRows("run2"));
}

TEST_F(Pipeline, OraclesAndBlindDetectorsGetTheScoresTheyDeserve) {
  ASSERT_EQ(Stepbench({"generate", SuiteFile(kSmallSuite), "--trials", "4", "-o", At("data")}), 0);
  const auto value = [](const Json& row, const char* name) { return row.at(name).at("value"); };

  for (const std::string task : {"step-edge", "obstacle"}) {
    for (const Json& row : ScoreOf(
             task, [](const FrameTruth& truth) { return (truth.labels == kRiser) | truth.lips; })) {
      EXPECT_EQ(value(row, "precision"), 1);
      EXPECT_EQ(value(row, "recall"), 1);
      EXPECT_EQ(value(row, "detection_rate"), 1);
      EXPECT_EQ(value(row, "false_alarm_rate"), 0);
      EXPECT_EQ(value(row, "false_stop_rate"), 0);
    }
  }
  for (const Json& row :
       ScoreOf("obstacle", [](const FrameTruth&) { return cv::Mat1b::zeros(240, 320); })) {
    EXPECT_TRUE(value(row, "precision").is_null());
    EXPECT_EQ(value(row, "recall"), 0);
  }

  cv::Mat1b rows = cv::Mat1b::zeros(240, 320);
  rows.rowRange(180, 184) = 255;
  cv::Mat1b speckle(240, 320);
  cv::RNG(1).fill(speckle, cv::RNG::UNIFORM, 0, 132);
  for (const cv::Mat1b& blind : {rows, speckle, cv::Mat1b(240, 320, 255)}) {
    const Json scores = ScoreOf("step-edge", [&](const FrameTruth&) { return blind; });
    EXPECT_EQ(value(scores.at(1), "detection_rate"), 1);
    for (const Json& row : scores) {
      EXPECT_EQ(value(row, "false_alarm_rate"), value(row, "detection_rate"));
    }
  }
}

TEST_F(Pipeline, AMissingPredictionIsAReportedMiss) {
  ASSERT_EQ(
      Stepbench({"generate", SuiteFile("trials = 1\nrig.preset = 'handheld'"), "-o", At("data")}),
      0);
  ScoreOf("step-edge", [](const FrameTruth& truth) { return truth.target > 0; });
  fs::remove(At("guess/s-c00-t000/000000.png"));
  EXPECT_EQ(Stepbench({"score", At("data"), At("guess"), "--task", "step-edge", "-o", At("short")}),
            3);
  EXPECT_EQ(AccuracyRows("short").at(0).at("failed_frames"), 1);
  EXPECT_EQ(AccuracyRows("short").at(0).at("recall").at("value"), 0);
  fs::remove(At("guess/s-c00-t000-control/000000.png"));
  EXPECT_EQ(Stepbench({"score", At("data"), At("guess"), "--task", "step-edge", "-o", At("none")}),
            3);
  EXPECT_TRUE(AccuracyRows("none").at(0).at("false_alarm_rate").at("value").is_null());
  EXPECT_EQ(Stepbench({"score", At("data"), At("guess"), "-o", At("no-task")}), 2);
  EXPECT_THAT(complaint, HasSubstr("--task"));
}

TEST_F(Pipeline, HeightsRecoveredFromSavedFramesAreRight) {
  const std::string suite = SuiteFile(
      "trials = 1\nscene.slope_deg = 0\nscene.swell_m = 0\nscene.height_m = 0.037\nrig.depth = "
      "'ideal'\n"
      "sweep.rig.preset = ['robot', 'handheld']");
  ASSERT_EQ(Stepbench({"generate", suite, "-o", At("data")}), 0);
  for (const fs::path sequence : {At("data/s-c00-t000"), At("data/s-c01-t000")}) {
    const Eigen::Isometry3d world_from_camera =
        ReadPoseFile(sequence / "groundtruth.txt").track.samples().begin()->second;
    const auto [frame, truth] = SavedSequence(sequence).Read(0, {.depth = true}, true);
    const cv::Mat1f depth_m = frame.depth->Metres();
    const Intrinsics lens = ReadCameraFile(sequence / "truth/camera.yaml");
    for (const auto& [label, height_m] : {std::pair(kGround, 0.0), std::pair(kStepTop, 0.037)}) {
      std::vector<cv::Point> pixels;
      cv::findNonZero((truth->labels == label) & (depth_m > 0), pixels);
      ASSERT_GT(pixels.size(), 100U);
      for (const cv::Point p : pixels) {
        ASSERT_NEAR((world_from_camera * (depth_m(p) * lens.Ray({p.x, p.y}))).z(), height_m, 5e-4);
      }
    }
  }
}

TEST_F(Pipeline, AnObstacleDetectorIsNotApplicableToADrop) {
  ASSERT_EQ(Stepbench({"run", SuiteFile("trials = 1\nscene.family = 'step-down'"), "--detector",
                       "ipm-mrf", "-o", At("run")}),
            0);
  EXPECT_EQ(AccuracyRows("run").at(0).at("applicable"), false);
}

TEST_F(Pipeline, NothingOfTheUsersIsOverwritten) {
  const std::string suite = SuiteFile("trials = 1\ndetectors = ['ipm-mrf']");
  WriteFile(At("run/mine.txt"), "mine");
  EXPECT_EQ(Stepbench({"run", suite, "-o", At("run")}), 2);
  EXPECT_THAT(complaint, HasSubstr("--force"));
  EXPECT_EQ(Stepbench({"run", suite, "-o", At("run"), "--force"}), 0);
  EXPECT_EQ(Stepbench({"run", suite, "-o", At("run"), "--force"}), 0);
  EXPECT_EQ(ReadFile(At("run/mine.txt")), "mine");

  WriteFile(At("project/examples/mine.cpp"), "mine");
  EXPECT_EQ(Stepbench({"run", suite, "-o", At("project"), "--force"}), 2);
  ASSERT_EQ(Stepbench({"generate", suite, "-o", At("data")}), 0);
  EXPECT_EQ(
      Stepbench({"detect", At("data"), "--detector", "ipm-mrf", "-o", At("data/"), "--force"}), 2);
}

TEST_F(Pipeline, ASequenceOfAnotherSuiteIsRefused) {
  const std::string suite = SuiteFile("trials = 1\nscene.distance_m = 0.4");
  ASSERT_EQ(Stepbench({"generate", suite, "-o", At("data")}), 0);
  ASSERT_EQ(Stepbench({"generate", suite, "--seed", "2", "-o", At("other")}), 0);
  fs::remove_all(At("data/s-c00-t000"));
  fs::rename(At("other/s-c00-t000"), At("data/s-c00-t000"));
  EXPECT_EQ(Stepbench({"score", At("data"), At("other"), "-o", At("run")}), 2);
  EXPECT_THAT(complaint, HasSubstr("other settings"));
}

TEST_F(Pipeline, ForceKeepsTheUsersPicturesAmongARecordingsMasks) {
  ASSERT_EQ(
      Stepbench({"generate", SuiteFile("trials = 1\nscene.distance_m = 0.4"), "-o", At("data")}),
      0);
  const std::vector<std::string> detect = {"detect",
                                           At("data/s-c00-t000"),
                                           "--depth-scale=5000",
                                           "--detector=plane-contour",
                                           "-o",
                                           At("found"),
                                           "--force"};
  ASSERT_EQ(Stepbench(detect), 0) << complaint;
  WriteFile(At("found/masks/mine.png"), "mine");
  ASSERT_EQ(Stepbench(detect), 0) << complaint;
  EXPECT_EQ(ReadFile(At("found/masks/mine.png")), "mine");
}

TEST_F(Pipeline, PredictionsThatWouldMisleadAreRefused) {
  const std::string suite = SuiteFile("trials = 1\nscene.distance_m = 0.4");
  ASSERT_EQ(Stepbench({"generate", suite, "-o", At("data")}), 0);
  ASSERT_EQ(Stepbench({"generate", suite, "--seed", "2", "-o", At("other")}), 0);
  ASSERT_EQ(Stepbench({"detect", At("other"), "--detector", "ipm-mrf", "-o", At("p")}), 0);
  EXPECT_EQ(Stepbench({"score", At("data"), At("p"), "-o", At("run")}), 2);
  EXPECT_THAT(complaint, HasSubstr("other frames"));

  WriteImage(At("ones/s-c00-t000/000000.png"), cv::Mat1b::ones(240, 320));
  EXPECT_EQ(Stepbench({"score", At("data"), At("ones"), "--task", "obstacle", "-o", At("run")}), 2);
  EXPECT_THAT(complaint, HasSubstr("Multiply them by 255"));
}

TEST_F(Pipeline, PreviewAndListShowWhatThereIs) {
  ASSERT_EQ(Stepbench({"preview", "quick-robot", "--count", "6", "-o", At("sheet.png")}), 0)
      << complaint;
  EXPECT_EQ(ReadImage(At("sheet.png")).size(), cv::Size(3 * 324, 2 * 274));
  ASSERT_EQ(Stepbench({"list"}), 0);
  EXPECT_THAT(printed,
              testing::AllOf(HasSubstr("standard"), HasSubstr("ipm-mrf"), HasSubstr("step-down")));
  ASSERT_EQ(Stepbench({"list", "keys", "--set", "rig.preset=handheld"}), 0);
  EXPECT_THAT(printed, HasSubstr("rig.mount_height_m = 1.37"));
}

TEST_F(Pipeline, TrainingMakesWeightsThatTheDetectorLoads) {
  ASSERT_EQ(Stepbench({"train", "--set", "scenes=8", "--set", "training.epochs=1", "-o", At("w")}),
            0)
      << complaint;
  const std::string suite =
      SuiteFile("trials = 1\ndetectors = ['patch-cnn']\ndetector.patch-cnn.weights = 'w'");
  ASSERT_EQ(Stepbench({"run", suite, "-o", At("own")}), 0) << complaint;
  ASSERT_EQ(Stepbench({"run", suite, "--set", "detector.patch-cnn.weights=", "-o", At("built-in")}),
            0);
  EXPECT_NE(AccuracyRows("own"), AccuracyRows("built-in"));
}

}  // namespace
}  // namespace stepbench
