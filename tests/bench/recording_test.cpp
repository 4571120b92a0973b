#include <opencv2/imgproc.hpp>
#include <opencv2/videoio.hpp>

#include "core/io/calibration/camera_file.h"
#include "core/io/image_file.h"
#include "core/io/recording/sequence_file.h"
#include "core/io/table_file.h"
#include "core/units.h"
#include "tests/bench/program.h"

namespace stepbench {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

// Turns a generated sequence into each form that a user's recording may have.
class Recordings : public ProgramTest {
 protected:
  void SetUp() override {
    const std::string suite = SuiteFile(
        "trials = 1\nscene = {distance_m = 0.7, height_m = 0.1, variation = false}\n"
        "score.region = [0.125, 0.667, 0.875, 1]\n"
        "rig = {odometry = 'ideal', depth = 'ideal', mount_height_m = 0.3, pitch_down_deg = 25}");
    ASSERT_EQ(Stepbench({"generate", suite, "-o", At("data")}), 0) << complaint;
    reader.emplace(sequence);
  }

  // With the options that say what sequence.json does.
  int Detect(const std::string& input, const std::string& detector,
             std::vector<std::string> arguments = {}) {
    arguments.insert(
        arguments.begin(),
        {"detect", input, "--detector", detector, "-o", At("found"), "--force", "--mount=0.3,25",
         "--camera", sequence / "camera.yaml",
         fmt::format("--set=score.range_m=[{}]", fmt::join(reader->zone().range_m, ",")),
         fmt::format("--set=score.region=[{}]", fmt::join(reader->zone().region, ","))});
    return Stepbench(arguments);
  }

  // Of the positives in the generated sequence, the share that differ in the recording.
  double ShareChanged(const std::string& detector) {
    EXPECT_EQ(Stepbench({"detect", sequence, "--detector", detector, "-o", At("p"), "--force"}), 0);
    double marked = 0;
    double changed = 0;
    for (int i = 0; i < reader->FrameCount(); ++i) {
      const cv::Mat expected = ReadImage(At("p/s-c00-t000/") + FrameFileName(i)) >= 128;
      marked += cv::countNonZero(expected);
      changed +=
          cv::countNonZero(expected != (ReadImage(At("found/masks/") + FrameFileName(i)) >= 128));
    }
    EXPECT_GT(marked, 100);
    return changed / marked;
  }

  fs::path sequence = At("data/s-c00-t000");
  std::optional<SequenceReader> reader;
};

TEST_F(Recordings, ATumFolderWithCameraPosesGivesTheSameDetections) {
  fs::copy(sequence, At("tum é"), fs::copy_options::recursive);
  fs::remove(At("tum é/sequence.json"));
  fs::remove(At("tum é/odometry.txt"));
  ASSERT_EQ(Detect(At("tum é"), "ipm-mrf"), 0) << complaint;
  EXPECT_LT(ShareChanged("ipm-mrf"), 0.01);
  EXPECT_EQ(Detect(At("tum é"), "plane-contour"), 2);
  EXPECT_THAT(complaint, HasSubstr("--depth-scale"));
  EXPECT_EQ(Detect(At("tum é"), "ipm-mrf", {"--odometry", At("tum é/groundtruth.txt")}), 2);
  EXPECT_THAT(complaint, HasSubstr("--camera-poses"));
}

TEST_F(Recordings, AVideoWithOdometryOnAnotherClockGivesTheSameDetections) {
  std::string csv = "yaw_deg,x_mm,y_mm,time_s\r\n";
  {
    cv::VideoWriter video(At("drive.MKV"), cv::CAP_FFMPEG,
                          cv::VideoWriter::fourcc('F', 'F', 'V', '1'), 1 / reader->Time(1),
                          reader->calibration().camera.Size());
    for (int i = 0; i < reader->FrameCount(); ++i) {
      const Frame frame = reader->ReadFrame(i, {.colour = true});
      video.write(frame.colour->bgr);
      const auto [x_m, y_m, yaw_rad] = frame.odom_from_base;
      csv += fmt::format("{},{},{},{}\r\n", Degrees(yaw_rad), 1000 * x_m, 1000 * y_m,
                         frame.time_s + 1e9);
    }
  }
  WriteFile(At("wheels.csv"), csv);
  EXPECT_EQ(Detect(At("drive.MKV"), "ipm-mrf", {"--odometry", At("wheels.csv")}), 2);
  EXPECT_THAT(complaint, HasSubstr("--time-offset 1000000000"));
  ASSERT_EQ(
      Detect(At("drive.MKV"), "ipm-mrf", {"--odometry", At("wheels.csv"), "--time-offset=1e9"}), 0)
      << complaint;
  EXPECT_EQ(ShareChanged("ipm-mrf"), 0);
}

TEST_F(Recordings, IpmMrfGetsItsPapersRegionAndIsScoredThere) {
  ASSERT_EQ(Stepbench({"generate", SuiteFile("trials = 1"), "-o", At("data"), "--force"}), 0);
  const auto detect = [&](const std::string& setting) {
    return Stepbench({"detect", sequence, "--detector=ipm-mrf", "--mount=0.063,-7.2", "--force",
                      "-o", At("found"), "--set", setting});
  };
  ASSERT_EQ(detect("score.range_m=[0,4]"), 0) << complaint;
  EXPECT_THAT(printed, HasSubstr("[0.125, 0.667, 0.875, 1]"));
  WriteImage(At("labels/000001.png"), cv::Mat1b::ones(240, 320));
  ASSERT_EQ(Stepbench({"score", sequence, At("found"), "--labels", At("labels"), "-o", At("run")}),
            0)
      << complaint;
  EXPECT_THAT(printed, HasSubstr("[0.125, 0.667, 0.875, 1] of the image is scored"));
  ASSERT_EQ(detect("score.region=[0,0.5,1,1]"), 0) << complaint;
  EXPECT_THAT(printed, HasSubstr("[0, 0.5, 1, 1]"));
}

TEST_F(Recordings, ADepthScaleThatContradictsTheMountIsRefused) {
  for (const char* detector : {"level-jump", "ipm-mrf"}) {
    EXPECT_EQ(Detect(sequence, detector, {"--depth-scale=10000"}), 2);
    EXPECT_THAT(complaint, HasSubstr("contradicts the floor"));
  }
}

TEST_F(ProgramTest, AFisheyeIsSimulatedSavedAndUnderstoodByDetectors) {
  const std::string suite = SuiteFile(
      "trials = 1\nscene = {distance_m = 0.7, height_m = 0.05, variation = false}\n"
      "rig = {lens = 'fisheye', focal_px = 170, distortion = [0.02, -0.01, 0, 0], depth = 'ideal', "
      "mount_height_m = 0.3, pitch_down_deg = 25}");
  ASSERT_EQ(Stepbench({"generate", suite, "-o", At("data")}), 0) << complaint;
  const fs::path sequence = At("data/s-c00-t000");
  EXPECT_EQ(SequenceReader(sequence).calibration().camera.Lens(), kFisheyeLens);
  ASSERT_EQ(
      Stepbench({"detect", "--depth", sequence / "depth/000000.png", "--depth-scale=5000",
                 "--camera", sequence / "camera.yaml", "--detector=level-jump", "-o", At("found")}),
      0)
      << complaint;
  EXPECT_THAT(printed,
              testing::AllOf(HasSubstr("0.30 m high and 25.0 degrees"), HasSubstr("+5.0 cm")));
}

TEST_F(Recordings, FloatDepthBesideLargerColourGivesTheSameDetections) {
  for (const std::string extension : {"TIFF", "exr"}) {
    for (int i = 0; i < reader->FrameCount(); ++i) {
      const Frame frame = reader->ReadFrame(i, {.colour = true, .depth = true});
      cv::Mat larger;
      cv::resize(frame.colour->bgr, larger, {}, 2, 2);
      WriteImage(At(extension + "/rgb/") + fmt::format("{:06}.JPG", i), larger);
      WriteImage(At(extension + "/depth/") + fmt::format("{}.{}", i, extension),
                 frame.depth->Metres());
    }
    fs::copy(sequence / "gravity.txt", At(extension));
    ASSERT_EQ(Detect(At(extension), "plane-contour", {"--depth-scale=1", "--rate=5"}), 0)
        << complaint;
    EXPECT_EQ(ShareChanged("plane-contour"), 0);
  }
}

TEST_F(Recordings, DepthFromAWiderLensIsBroughtIntoTheColourView) {
  fs::create_directory(At("wide"));
  fs::copy(sequence / "rgb", At("wide/rgb"));
  fs::copy(sequence / "gravity.txt", At("wide"));
  for (int i = 0; i < reader->FrameCount(); ++i) {
    cv::Mat wider;
    cv::copyMakeBorder(reader->ReadFrame(i, {.depth = true}).depth->counts, wider, 0, 0, 40, 0,
                       cv::BORDER_REPLICATE);
    WriteImage(At("wide/depth/") + FrameFileName(i), wider);
  }
  Intrinsics camera = reader->calibration().camera;
  camera.width_px += 40;
  camera.cx_px += 40;
  WriteCameraFile(At("wide.yaml"), camera);
  EXPECT_EQ(Detect(At("wide"), "plane-contour", {"--depth-scale=5000"}), 2);
  EXPECT_THAT(complaint, HasSubstr("--depth-camera"));
  ASSERT_EQ(Detect(At("wide"), "plane-contour",
                   {"--depth-scale=5000", "--rate=5", "--depth-camera", At("wide.yaml")}),
            0)
      << complaint;
  EXPECT_EQ(ShareChanged("plane-contour"), 0);
}

TEST_F(Recordings, ARowDroppedFromOneListShiftsNoOtherFrame) {
  ASSERT_EQ(Stepbench({"detect", At("data"), "--detector=plane-contour", "-o", At("whole")}), 0);
  std::string list;
  for (const TableRow& row : ReadTable(sequence / "depth.txt")) {
    list += row.rest == "depth/000001.png" ? "" : row.Text(0) + " " + row.rest + "\n";
  }
  WriteFile(sequence / "depth.txt", list);
  ASSERT_EQ(Stepbench({"detect", At("data"), "--detector=plane-contour", "-o", At("cut")}), 0);
  EXPECT_THAT(printed, HasSubstr("Left out 1 frames"));
  EXPECT_FALSE(fs::exists(At("cut/s-c00-t000/000001.png")));
  EXPECT_EQ(Stepbench({"score", At("data"), At("cut"), "-o", At("run")}), 2);

  fs::remove(sequence / "sequence.json");
  ASSERT_EQ(Detect(sequence, "plane-contour", {"--depth-scale=5000"}), 0) << complaint;
  EXPECT_THAT(printed, HasSubstr("no partner"));
  for (int i = 2; i < reader->FrameCount(); ++i) {
    const std::string expected = ReadFile(At("whole/s-c00-t000/") + FrameFileName(i));
    EXPECT_TRUE(ReadFile(At("cut/s-c00-t000/") + FrameFileName(i)) == expected) << i;
    EXPECT_TRUE(ReadFile(At("found/masks/") + FrameFileName(i)) == expected) << i;
  }

  WriteFile(sequence / "depth/000002.png", "damaged");
  EXPECT_EQ(Detect(sequence, "plane-contour", {"--depth-scale=5000"}), 3);
  EXPECT_THAT(complaint, HasSubstr("Frames that failed: 1,"));
}

TEST_F(ProgramTest, OwnLabelsOnSomeFramesGiveARunWithoutFalseRates) {
  cv::Mat1b line = cv::Mat1b::zeros(120, 160);
  line(cv::Rect(20, 60, 120, 1)) = 1;
  cv::Mat1b guess = 255 * line;
  guess(cv::Rect(20, 10, 40, 1)) = 255;
  for (int i = 0; i < 4; ++i) {
    WriteImage(At(fmt::format("walk/{}.png", i)), cv::Mat3b::zeros(line.size()));
    WriteImage(At("guess/") + FrameFileName(i), guess);
  }
  WriteImage(At("walk/labels/1.png"), line);
  WriteImage(At("walk/labels/3_label.PNG"), 255 * line);
  std::vector<std::string> score = {"score",   At("walk"), At("guess"), "--task=step-edge",
                                    "--force", "-o",       At("run")};
  ASSERT_EQ(Stepbench(score), 0) << complaint;
  const Json row = AccuracyRows("run").at(0);
  EXPECT_EQ(row.at("precision").at("value"), 0.75);
  EXPECT_EQ(row.at("recall").at("value"), 1);
  EXPECT_EQ(row.at("detection_rate").at("value"), 1);
  EXPECT_TRUE(row.at("false_stop_rate").at("value").is_null());
  EXPECT_TRUE(row.at("distance_error_m").is_null());

  fs::remove(At("walk/labels/3_label.PNG"));
  WriteImage(At("walk/labels/1.png"), line + 1);
  EXPECT_EQ(Stepbench(score), 2);
  EXPECT_THAT(complaint, HasSubstr("--label-value"));
  score.emplace_back("--label-value=2");
  ASSERT_EQ(Stepbench(score), 0) << complaint;
  EXPECT_EQ(AccuracyRows("run").at(0).at("precision").at("value"), 0.75);
  score.emplace_back("--ignore-value=1");
  ASSERT_EQ(Stepbench(score), 0) << complaint;
  EXPECT_EQ(AccuracyRows("run").at(0).at("precision").at("value"), 1);
}

}  // namespace
}  // namespace stepbench
