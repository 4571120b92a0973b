#include "bench/papers/ipm_paper.h"
#include "bench/play/marks.h"
#include "core/io/image_file.h"
#include "detectors/registry.h"
#include "tests/bench/program.h"
#include "tests/sim/simulate.h"

namespace stepbench {
namespace {

// What every detector promises.
class DetectorContract : public testing::TestWithParam<DetectorKind> {
 protected:
  static Detection Drawn(Detection detection, const Simulation& simulation) {
    Prediction prediction{.detection = std::move(detection)};
    if (GetParam().configure(Options()).info.task == Task::kKeepOut) {
      SettleMarks(simulation.calibration(), prediction);
    }
    return prediction.detection;
  }

  // The scores of a whole sequence, one under the other.
  static cv::Mat1b Play(Detector& detector, Simulation& simulation, const StageSink& stages = {}) {
    detector.StartSequence(simulation.calibration(), simulation.zone());
    cv::Mat1b scores;
    for (int i = 0; i < simulation.FrameCount(); ++i) {
      const Detection detection =
          Drawn(detector.Detect(simulation.Read(i, kBothImages, false).frame, stages), simulation);
      EXPECT_EQ(detection.score.size(), simulation.calibration().camera.Size());
      scores.push_back(detection.score);
    }
    return scores;
  }

  std::unique_ptr<Detector> detector = GetParam().configure(Options()).make();
};

TEST_P(DetectorContract, ForgetsEarlierSequencesAndIgnoresWhoIsWatching) {
  Simulation step = SimulateWith({"scene.height_m=0.06", "scene.distance_m=0.7"}, 3);
  Simulation other = SimulateWith({"rig.resolution_px=[161, 123]", "scene.distance_m=0.5"}, 1);
  const cv::Mat1b first = Play(*detector, step);
  Play(*detector, other);
  int pictures = 0;
  const cv::Mat1b again =
      Play(*detector, step, [&](std::string_view, const cv::Mat&) { ++pictures; });
  EXPECT_GT(cv::countNonZero(first >= kPositiveScore), 0);
  EXPECT_EQ(cv::norm(first, again), 0);
  EXPECT_GT(pictures, 0);
}

TEST_P(DetectorContract, FindsNothingInBlankFrames) {
  Simulation simulation = SimulateWith({"scene.distance_m=0.5"});
  detector->StartSequence(simulation.calibration(), simulation.zone());
  for (int i = 0; i < simulation.FrameCount(); ++i) {
    Frame frame = simulation.Read(i, kBothImages, false).frame;
    frame.colour->bgr.setTo(0);
    frame.depth->counts.setTo(0);
    const Detection detection = Drawn(detector->Detect(frame, {}), simulation);
    EXPECT_EQ(cv::countNonZero(detection.score >= kPositiveScore), 0);
    EXPECT_FALSE(detection.distance_m);
  }
}

INSTANTIATE_TEST_SUITE_P(All, DetectorContract,
                         testing::ValuesIn(DetectorKinds().begin(), DetectorKinds().end()),
                         NameOfEntry());

using Detectors = ProgramTest;

TEST_F(Detectors, FindAStepFromACameraWithYawAndRoll) {
  const std::string suite = SuiteFile(R"(
    trials = 4
    detectors = ["level-jump", "plane-contour", "parallax", "ipm-mrf", "flow-mrf"]
    scene = {height_m = 0.04, distance_m = 0.9, distractor = "none"}
    rig = {yaw_deg = 20, roll_deg = 6})");
  ASSERT_EQ(Stepbench({"run", suite, "-o", At("run")}), 0) << complaint;
  for (const Json& row : AccuracyRows("run")) {
    EXPECT_GE(row["detection_rate"]["value"], 0.75) << row["detector"];
    EXPECT_LE(row["false_alarm_rate"]["value"], 0.25) << row["detector"];
  }
}

TEST_F(Detectors, ARunRecordsWhatItDrewAndSaysWhatItLeftOut) {
  const std::string suite = SuiteFile(R"(
    trials = 1
    detectors = ["plane-contour"]
    scene = {floor = "cobbles", light = "night", wetness = 0.5, distance_m = 0.5}
    rig = {path = "still", resolution_px = [96, 72]})");
  ASSERT_EQ(Stepbench({"run", suite, "-o", At("run")}), 0) << complaint;
  const Json drawn = Json::parse(ReadFile(At("run/records/e00-d00-c000-t0000.json")))["drawn"];
  EXPECT_EQ(drawn["floor"], "cobbles");
  EXPECT_EQ(drawn["wetness"], 0.5);
  EXPECT_THAT(printed, testing::ContainsRegex("Not covered: [^.]*low sun; dusk; small"));
  EXPECT_THAT(printed, testing::Not(testing::HasSubstr("rough ground")));

  EXPECT_EQ(Stepbench({"run", suite, "-o", At("idle"), "--set", "rig.depth=realsense-d455", "--set",
                       "rig.depth_sensor.method=stereo", "--set", "rig.depth_sensor.noise_m=0.01"}),
            2);
  EXPECT_THAT(complaint, testing::HasSubstr("stereo matching makes its own noise"));
}

TEST_F(Detectors, EachFindsASixCentimetreStepOnItsPapersRig) {
  for (const std::string suite : {"quick-robot", "quick-handheld"}) {
    ASSERT_EQ(Stepbench({"run", suite, "--set", "scene.height_m=0.06", "--set", "rig.depth=ideal",
                         "--trials", "20", "-o", At(suite)}),
              0);
    for (const Json& row : AccuracyRows(suite)) {
      EXPECT_GE(row.at("detection_rate").at("value"), 0.8) << suite << " " << row.at("detector");
      EXPECT_LE(row.at("false_alarm_rate").at("value"), 0.1) << suite << " " << row.at("detector");
    }
  }
}

TEST_F(Detectors, MarkTheCurbInARealFrameWithoutBeingToldTheMount) {
  const std::filesystem::path data = PublicData("real/gmrpd-curb");
  SKIP_WITHOUT(data);
  std::vector<std::string> command = {"detect",
                                      "--depth",
                                      data / "sample2_depth_u16.png",
                                      "--rgb",
                                      data / "sample2_rgb.png",
                                      "--camera",
                                      "925,925,640,360",
                                      "--detector",
                                      "plane-contour",
                                      "-o",
                                      At("out")};
  EXPECT_EQ(Stepbench(command), 2);
  EXPECT_THAT(complaint, testing::HasSubstr("--depth-scale"));

  command.insert(command.end(), {"--depth-scale", "1000"});
  ASSERT_EQ(Stepbench(command), 0) << complaint;
  const Json steps = Json::parse(ReadFile(At("out/detection.json"))).at("steps");
  EXPECT_NEAR(steps.at(0).at("height_m"), -0.115, 0.025);
  const cv::Mat1b marked = ReadImage(At("out/mask.png")) >= kPositiveScore;
  EXPECT_GT(cv::countNonZero(marked(cv::Rect(0, 330, 400, 220))), 300);
  EXPECT_EQ(cv::countNonZero(marked(cv::Rect(300, 520, 600, 200))), 0);
}

TEST_F(Detectors, TheIpmPaperSuitePrintsItsTablesBesideThePublishedFigures) {
  ASSERT_EQ(Stepbench({"run", "ipm-paper", "--trials", "1", "--set", "scene.distance_m=0.65", "-o",
                       At("run")}),
            0)
      << complaint;
  EXPECT_THAT(
      printed,
      testing::ContainsRegex(
          "strict +[0-9.]+% +[0-9.]+% +81.4% +[0-9.]+% +[0-9.]+% +57.5% +[0-9.]+% +[0-9.]+%"));
  for (const Json& row : AccuracyRows("run")) {
    const bool on_floor = row.at("condition").contains("scene.change");
    EXPECT_EQ(row.at("detection_rate").at("value").is_null(), on_floor);
    EXPECT_FALSE(row.at("false_stop_rate").at("value").is_null());
  }
  const std::string first = printed;
  ASSERT_EQ(Stepbench({"report", At("run")}), 0);
  EXPECT_EQ(printed, first);
}

TEST(IpmPaper, HomographyErrorFollowsTheClosedForm) {
  // The floor homography takes the point for floor at 0.5 h / (h - z).
  const double floor_m = 0.5 * 0.063 / 0.043;
  EXPECT_NEAR(HomographyErrorPx(0.063, 0.02), 250 * (0.043 / 0.4 - 0.063 / (floor_m - 0.1)), 1e-9);
  EXPECT_NEAR(HomographyErrorPx(0.063, 0), 0, 1e-9);
}

TEST_F(Detectors, EveryFlowMethodFindsMoreOfAStepThanOfItsFloor) {
  const std::string suite = SuiteFile(
      "trials = 6\ndetectors = ['flow-mrf']\nscene.distance_m = 0.7\nscene.height_m = 0.1\n"
      "sweep.detector.flow-mrf.flow = ['farneback', 'lucas-kanade', 'dis']");
  ASSERT_EQ(Stepbench({"run", suite, "-o", At("run")}), 0) << complaint;
  for (const Json& row : AccuracyRows("run")) {
    EXPECT_GT(row.at("recall").at("value"),
              row.at("false_positive_rate").at("value").get<double>() + 0.05)
        << row.at("condition");
  }
}

TEST_F(Detectors, TuningMendsABadThreshold) {
  const std::string suite = SuiteFile(
      "trials = 3\nscene.distance_m = 0.7\ndetectors = "
      "['ipm-mrf']\ndetector.ipm-mrf.warp.difference_threshold = 30");
  ASSERT_EQ(Stepbench({"tune", suite, "--only", "difference_threshold", "--budget", "15", "-o",
                       At("best.toml")}),
            0)
      << complaint;
  const Settings best = Settings::FromToml(ReadFile(At("best.toml")), "best.toml");
  ASSERT_EQ(best.all().size(), 1U);
  EXPECT_LT(best.all().front().value.Number(), 20);
}

}  // namespace
}  // namespace stepbench
