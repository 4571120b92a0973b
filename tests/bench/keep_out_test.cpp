#include "bench/dataset/dataset.h"
#include "tests/bench/program.h"

namespace stepbench {
namespace {

using testing::HasSubstr;

constexpr const char* kCostGrid =
    "grid=exec:python3 " STEPBENCH_SOURCE_DIR "/examples/cost_grid.py";

// Answers every frame with its argument, in which `o` is its options.
constexpr std::string_view kMarker = R"(import json, sys
print(json.dumps({"task": "keep-out", "inputs": ["depth"], "options": ["ahead_m"]}), flush=True)
for line in sys.stdin:
    message = json.loads(line)
    if "sequence" in message:
        o = message["sequence"]["options"]
    else:
        print(json.dumps(eval(sys.argv[1])), flush=True)
)";

class KeepOut : public ProgramTest {
 protected:
  // A perfect camera, straight at a hazard that it first sees 1 m ahead.
  const std::string suite = SuiteFile(R"(
    trials = 3
    detectors = ["height-threshold"]
    scene = {height_m = 0.1, distance_m = 1.45, distractor = "none", variation = false}
    score = {range_m = [0.6, 1], confirm_s = 0}
    robot = {overhang_m = 0.1, latency_s = 0.2, braking_mps2 = 2}
    [rig]
    preset = "sidewalk"
    depth = "ideal"
    tolerances = "exact"
    resolution_px = [160, 90]
    pitch_down_deg = 25
    rate_hz = 10
    speed_mps = 1)");

  int Play(const std::string& command, std::vector<std::string> arguments = {}) {
    arguments.insert(arguments.begin(), {command, suite, "-o", At("run"), "--force"});
    return Stepbench(arguments);
  }

  std::string Marker(const std::string& answer) {
    WriteFile(At("marker.py"), kMarker);
    return "--detector=mine=exec:python3 " + At("marker.py") + " '" + answer + "'";
  }

  [[nodiscard]] double Rate(const char* name, int row = 0) const {
    return AccuracyRows("run").at(row).at(name).at("value");
  }
};

TEST_F(KeepOut, TheRobotStopsWhereTheClosedFormSays) {
  ASSERT_EQ(Play("run", {"--set=sweep.robot.latency_s=[0.2, 0.8]"}), 0) << complaint;
  EXPECT_NEAR(AccuracyRows("run")[0]["stop_margin_m"]["median"], 0.95 - 0.1 - 0.2 - 0.25, 0.01);
  EXPECT_EQ(Rate("stop_rate", 0), 1);
  EXPECT_EQ(Rate("stop_rate", 1), 0);
  const std::string worst = AccuracyRows("run")[1]["worst_stop"]["sequence"];
  ASSERT_EQ(Stepbench({"replay", At("run"), worst, "-o", At("again")}), 0) << complaint;
  EXPECT_THAT(printed, HasSubstr("0.20 m past the hazard"));
}

TEST_F(KeepOut, RisesDropsAndObjectsAreRightToMarkByPointsOrByMasks) {
  ASSERT_EQ(Play("run", {"--set=sweep.scene.family=['step-up', 'step-down', 'obstacle']",
                         "--set=score.task=keep-out", "--set=scene.height_m=0.12",
                         "--set=scene.obstacle=toolbox", "--set=score.range_m=[0.6, 1.4]",
                         "--detector=height-threshold", "--detector", kCostGrid}),
            0)
      << complaint;
  for (int row = 0; row < 6; ++row) {
    EXPECT_EQ(Rate("detection_rate", row), 1) << row;
    EXPECT_GT(Rate("precision", row), 0.95) << row;
    EXPECT_EQ(Rate("false_stop_rate", row), 0) << row;
  }
  ASSERT_EQ(Play("run", {"--set=scene.family=step-down", "--set=score.task=keep-out",
                         "--detector=level-jump"}),
            0)
      << complaint;
  EXPECT_EQ(AccuracyRows("run")[0]["task"], "keep-out");
  EXPECT_GT(Rate("precision"), 0.95);
  EXPECT_EQ(Rate("stop_rate"), 1);
}

TEST_F(KeepOut, OnlyMarksInTheCorridorAreFalseStops) {
  ASSERT_EQ(Play("run", {Marker(R"({"points": [[0.5, 0.4]]})")}), 0) << complaint;
  EXPECT_EQ(Rate("false_stop_rate"), 0);
  EXPECT_EQ(Rate("stop_rate"), 0);
  const std::string grid =
      R"({"grid": {"origin_m": [0.4, -0.1], "cell_m": 0.1, "cells": [[0, 100], [-1, 0]]}})";
  ASSERT_EQ(Play("run", {Marker(grid)}), 0) << complaint;
  EXPECT_EQ(Rate("false_stop_rate"), 1);
  EXPECT_EQ(Stepbench({"compare", At("run"), At("run"), "--set=gate.at_least.stop_rate=0.9"}), 1);
  EXPECT_THAT(printed, HasSubstr("unreliable"));
  const std::string coarse =
      R"({"grid": {"origin_m": [0.2, -0.6], "cell_m": 0.6, "cells": [[1], [1]]}})";
  ASSERT_EQ(Play("run", {Marker(coarse)}), 0) << complaint;
  EXPECT_EQ(Rate("stop_rate"), 1);
  ASSERT_EQ(Play("safe-speed", {Marker(grid)}), 0) << complaint;
  EXPECT_EQ(Json::parse(ReadFile(At("run/summary.json")))["safe_speeds"][0]["status"],
            "unreliable");
}

TEST_F(KeepOut, NonsenseFailsTheFrameAndSaysWhy) {
  for (const auto& [answer, cause] : {std::pair(R"({"points": [[float("nan"), 0]]})", "finite"),
                                      {R"({"points": [[-2, 0]]})", "behind the robot"},
                                      {R"({"points": [[1500, 20]]})", "in metres"},
                                      {R"({"point": []})", "For clear ground"},
                                      {R"({"points": [1, 0]})", "lists of numbers"},
                                      {R"({"points": [[1, 0]] * 1100000})", "Thin them"}}) {
    EXPECT_EQ(Play("run", {Marker(answer), "--trials=1"}), 3) << answer;
    EXPECT_THAT(ReadFile(At("run/records/e00-d00-c000-t0000.json")), HasSubstr(cause));
  }
}

TEST_F(KeepOut, AUsersOptionsAreSweptAndChecked) {
  const std::string marker = Marker(R"({"points": [[o["ahead_m"], 0]]})");
  ASSERT_EQ(Play("run", {marker, "--set=sweep.detector.mine.options.ahead_m=[0.5, 9]"}), 0)
      << complaint;
  EXPECT_EQ(Rate("false_stop_rate", 0), 1);
  EXPECT_EQ(Rate("false_stop_rate", 1), 0);
  EXPECT_EQ(Play("run", {marker, "--set=detector.mine.options.ahaed_m=1"}), 2);
  EXPECT_THAT(complaint, HasSubstr("takes no option ahaed_m"));
}

TEST_F(KeepOut, AUsersOptionsAreTuned) {
  ASSERT_EQ(Stepbench({"tune", suite, "--detector", kCostGrid, "--trials=1", "--budget=8",
                       "--set=detector.grid.tune.threshold_m=[0.02, 0.9]", "-o", At("best.toml")}),
            0)
      << complaint;
  const Settings best = Settings::FromToml(ReadFile(At("best.toml")), "best.toml");
  ASSERT_EQ(best.all().size(), 1U);
  EXPECT_LT(best.all().front().value.Number(), 0.1);
}

TEST_F(KeepOut, SavedPointsScoreAsARunDoesAndTheRoadBelowIsKeepOut) {
  const std::string drop = "--set=scene.family=step-down";
  ASSERT_EQ(Play("run", {drop}), 0) << complaint;
  ASSERT_EQ(Stepbench({"generate", suite, drop, "-o", At("data")}), 0) << complaint;
  ASSERT_EQ(Stepbench({"detect", At("data"), "--detector=height-threshold", "-o", At("p")}), 0)
      << complaint;
  ASSERT_EQ(Stepbench({"score", At("data"), At("p"), "-o", At("scored")}), 0) << complaint;
  EXPECT_EQ(AccuracyRows("run"), AccuracyRows("scored"));

  const FrameTruth drop_truth = *SavedSequence(At("data/s-c00-t000")).Read(0, {}, true).truth;
  const FrameTruth level_truth =
      *SavedSequence(At("data/s-c00-t000-control")).Read(0, {}, true).truth;
  EXPECT_GT(cv::countNonZero(drop_truth.keep_out & (drop_truth.labels == kGround)), 500);
  EXPECT_EQ(cv::countNonZero(level_truth.keep_out & (level_truth.labels == kGround)), 0);
  EXPECT_EQ(cv::countNonZero(drop_truth.keep_out.row(89)), 0);
}

TEST_F(KeepOut, SavedMasksCanBeScoredAsKeepOut) {
  ASSERT_EQ(Play("run", {"--detector=level-jump", "--set=score.task=keep-out"}), 0) << complaint;
  ASSERT_EQ(Stepbench({"generate", suite, "-o", At("data")}), 0) << complaint;
  ASSERT_EQ(Stepbench({"detect", At("data"), "--detector=level-jump", "-o", At("p")}), 0)
      << complaint;
  ASSERT_EQ(Stepbench({"score", At("data"), At("p"), "--task=keep-out", "-o", At("scored")}), 0)
      << complaint;
  EXPECT_EQ(Rate("detection_rate"), 1);
  EXPECT_EQ(AccuracyRows("run"), AccuracyRows("scored"));
}

TEST_F(KeepOut, AnArrayMayHoldOnePointOrNone) {
  for (const int rows : {0, 1}) {
    const std::array point = {0.5F, 0.0F};
    WriteFile(
        At("p.npy"),
        fmt::format("\x93NUMPY..{{'descr': '<f4', 'fortran_order': False, 'shape': ({}, 2), }}\n{}",
                    rows,
                    std::string_view(std::bit_cast<std::array<char, 8>>(point).data(),
                                     rows * sizeof point)));
    ASSERT_EQ(Play("run", {Marker(R"({"points": ")" + At("p.npy") + R"("})")}), 0) << complaint;
    EXPECT_EQ(Rate("false_stop_rate"), rows);
  }
}

TEST_F(KeepOut, APathsOwnHaltsAreNotBraking) {
  ASSERT_EQ(Play("run", {"--set=rig.path=stop-and-turn", "--set=rig.speed_mps=3",
                         "--set=rig.rate_hz=30", "--trials=8"}),
            0)
      << complaint;
  EXPECT_EQ(Rate("stop_rate"), 0);
}

TEST_F(KeepOut, ABusyDetectorDropsFramesOnlyOnRequest) {
  const std::string slow = Marker(R"(__import__("time").sleep(0.12) or {"points": []})");
  for (const bool timed : {false, true}) {
    ASSERT_EQ(
        Play("run", {slow, "--trials=1", fmt::format("--set=robot.add_detector_time={}", timed)}),
        0)
        << complaint;
    EXPECT_EQ(
        ReadFile(At("run/records/e00-d00-c000-t0000.json")).find("dropped") != std::string::npos,
        timed);
  }
}

TEST_F(KeepOut, TheGateCanRequireASafeSpeed) {
  ASSERT_EQ(Play("safe-speed", {"--share=0.8", "--set=safe_speed.range_mps=[0.5, 2.5]"}), 0)
      << complaint;
  const Json safe = Json::parse(ReadFile(At("run/summary.json")))["safe_speeds"][0];
  EXPECT_EQ(safe["status"], "measured");
  EXPECT_NEAR(safe["speed_mps"]["value"], 1.42, 0.12);  // 0.9 m, less up to a frame's travel.
  for (const auto& [requirement, status] :
       {std::pair("safe_speed_mps=1.2", 0), {"safe_speed_mps=1.7", 1}}) {
    EXPECT_EQ(Stepbench({"compare", At("run"), At("run"),
                         fmt::format("--set=gate.at_least.{}", requirement)}),
              status)
        << complaint;
  }
  for (const int status : {0, 1}) {
    ASSERT_EQ(Play("run", {fmt::format("--set=rig.speed_mps={}", 1 + status)}), 0) << complaint;
    EXPECT_EQ(Stepbench({"compare", At("run"), At("run"), "--set=gate.at_least.stop_rate=0.9"}),
              status)
        << complaint;
  }
}

}  // namespace
}  // namespace stepbench
