#include "bench/catalogue.h"
#include "core/io/image_file.h"
#include "tests/bench/floor_recordings.h"
#include "tests/bench/real_data.h"

namespace stepbench {
namespace {

using testing::HasSubstr;

constexpr std::string_view kKitRig = "floor = 'patterned'\n[rig]\npreset = 'hobby'\nframes = 70\n";

class Fitting : public FloorRecordings {
 protected:
  // As a suite that includes the result has it.
  Rig Fitted(const std::string& recording) {
    EXPECT_EQ(Stepbench({"fit", recording, "-o", At("rig.toml"), "--force"}), 0) << complaint;
    return LoadSuite(SuiteFile("include = ['rig.toml']", "mine.toml"), {}).SetupOf({}).world.rig;
  }

  int Detect(const std::string& recording, const std::string& mount) {
    return Stepbench({"detect", recording, "--mount", mount, "--detector=ipm-mrf", "--force", "-o",
                      At("found")});
  }

  // Replaces each TUM row's x, y and qz by multiples of themselves.
  static void ScalePoses(const std::string& recording, const Eigen::Array3d& factors) {
    std::istringstream rows(ReadFile(recording + "/odometry.txt"));
    std::string scaled;
    for (std::string row; std::getline(rows, row);) {
      std::array<double, 8> v = {};
      if (std::istringstream(row) >> v[0] >> v[1] >> v[2] >> v[3] >> v[4] >> v[5] >> v[6] >> v[7]) {
        std::tie(v[1], v[2], v[6]) =
            std::tuple(v[1] * factors[0], v[2] * factors[1], v[6] * factors[2]);
        scaled += fmt::format("{}\n", fmt::join(v, " "));
      }
    }
    WriteFile(recording + "/odometry.txt", scaled);
  }
};

TEST_F(Fitting, DepthGivesTheMountAndTheNoise) {
  for (const double noise_px : {0.05, 0.2}) {
    const Rig rig =
        Fitted(Record(kDepthRig, "depth",
                      {"rig.resolution_px=[848,480]", "rig.frames=12", "rig.roll_deg=3",
                       fmt::format("rig.depth_sensor.disparity_noise_px={}", noise_px)}));
    EXPECT_NEAR(rig.mount.height_m / 0.6, 1, 0.02);
    EXPECT_NEAR(rig.mount.pitch_down_deg, 30, 0.3);
    EXPECT_NEAR(rig.mount.roll_deg, 3, 0.3);
    EXPECT_NEAR(rig.depth.disparity_noise_px / noise_px, 1, 0.15);
    EXPECT_EQ(rig.depth.depth_step_m, 0.001);
    EXPECT_EQ(rig.depth.column_bands.share + rig.depth.row_bands.share, 0);
  }
  EXPECT_THAT(printed, HasSubstr("could not determine"));
  EXPECT_THAT(printed, HasSubstr("offset from the axle"));
  EXPECT_GT(ReadImage(At("rig-comparison.png")).cols, 1000);
}

TEST_F(Fitting, DepthGivesBandsAndAFixedPattern) {
  const Rig rig = Fitted(Record(kDepthRig, "depth",
                                {"rig.resolution_px=[640,480]", "rig.focal_px=585", "rig.frames=12",
                                 "rig.depth=kinect-v1", "rig.mount_height_m=1"}));
  EXPECT_THAT(printed, HasSubstr("most like kinect-v1"));
  EXPECT_NEAR(rig.depth.column_bands.share, 0.3, 0.1);
  EXPECT_NEAR(rig.depth.column_bands.length_px, 47, 12);
  EXPECT_NEAR(rig.depth.disparity_step_px, 0.125, 0.01);
  EXPECT_GT(rig.depth.pattern_persistence, 0.8);
  ASSERT_TRUE(rig.depth.pattern);
  EXPECT_LT(cv::mean(rig.depth.pattern->unknown)[0], 0.3);
}

TEST_F(Fitting, DepthWithoutNoiseGivesTheIdealSensor) {
  EXPECT_EQ(Fitted(Record("[rig]\nframes = 12", "depth")).depth, DepthSensor());
}

TEST_F(Fitting, ColourAndOdometryGiveTheMountTheLagAndTheErrors) {
  const Rig rig =
      Fitted(Record(kKitRig, "rgb",
                    {"rig.tolerances=consumer", "rig.wheel_scale_error=0", "rig.odometry_lag_s=0.2",
                     "rig.pitch_jitter_deg=0.3", "rig.colour.flicker_stops=0.15"}));
  EXPECT_NEAR(rig.mount.height_m / 0.129, 1, 0.02);
  EXPECT_NEAR(rig.mount.pitch_down_deg, 32, 0.3);
  EXPECT_NEAR(rig.mount.forward_m, 0.057, 0.005);
  EXPECT_NEAR(rig.odometry.lag_s, 0.2, 0.02);
  EXPECT_NEAR(rig.motion.pitch_jitter_deg, 0.3, 0.09);
  EXPECT_NEAR(rig.colour.flicker_stops, 0.15, 0.05);
  EXPECT_EQ(rig.motion.path, "stop-and-turn");
}

TEST_F(Fitting, AHobbyRobotsFloorPointsMissAsARealOnesDo) {
  std::ignore = Fitted(Record(kKitRig, "rgb"));
  const std::string lead = "miss by ";
  EXPECT_NEAR(std::stod(printed.substr(printed.find(lead) + lead.size())), 4, 1.5);
}

TEST_F(Fitting, PosesThatTheImagesContradictAreRefusedThereAndByDetect) {
  const std::string recording = Record(kKitRig, "rgb");
  EXPECT_EQ(Detect(recording, "0.129,32,0.057"), 0) << complaint;
  EXPECT_EQ(Detect(recording, "0.06,32,0.057"), 2);
  EXPECT_THAT(complaint, HasSubstr("They would agree at --mount 0.1"));

  ScalePoses(recording, {1, -1, -1});
  EXPECT_EQ(Stepbench({"fit", recording, "-o", At("rig.toml")}), 2);
  EXPECT_THAT(complaint, HasSubstr("the sign of their yaw"));
  EXPECT_EQ(Detect(recording, "0.129,32,0.057"), 2);
  EXPECT_THAT(complaint, HasSubstr("cannot be squared with the poses"));
}

class Validating : public FloorRecordings {
 protected:
  int Validate(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), "validate");
    arguments.insert(arguments.end(), {"-o", At("run"), "--force"});
    return Stepbench(arguments);
  }
};

TEST_F(Validating, ATrueTwinIsTrustedAndAFlatteringOneIsNot) {
  std::vector<std::string> arguments = {
      Record(kDepthRig, "depth",
             {"rig.depth_sensor.disparity_noise_px=0.13", "scene.place=open", "rig.frames=60"}),
      "--detector=level-jump", "--set=controls=30",
      "--set=sweep.scene.height_m=[0.007,0.01,0.014,0.02,0.03]"};
  ASSERT_EQ(Validate(arguments), 0) << complaint;
  EXPECT_THAT(printed, testing::StartsWith("For this robot the simulation can be trusted, on"));
  EXPECT_THAT(ReadFile(At("run/report.html")), HasSubstr("the simulation can be trusted"));
  const Json heights = SummaryOf("run").at("min_heights");
  EXPECT_EQ(heights.at(0).at("experiment"), "real");
  EXPECT_EQ(heights.at(1).at("experiment"), "twin");
  EXPECT_EQ(Stepbench({"replay", At("run"), "twin-c04-t003", "-o", At("replay")}), 0) << complaint;

  arguments.insert(
      arguments.end(),
      {"--trials=12", "--rig", SuiteFile(std::string(kDepthRig) + "depth = 'ideal'", "kind.toml")});
  ASSERT_EQ(Validate(arguments), 0) << complaint;
  EXPECT_THAT(printed, HasSubstr("cannot be trusted"));
  EXPECT_THAT(printed, HasSubstr("too kind"));
}

TEST_F(Validating, ClaimsNothingThatItDidNotMeasure) {
  std::vector<std::string> arguments = {Record(kDepthRig, "depth"),
                                        "--detector=level-jump",
                                        "--trials=4",
                                        "--set=controls=4",
                                        "--set=scene.height_m=0.1",
                                        "--set=detector.level-jump.min_height_m=0.05"};
  ASSERT_EQ(Validate(arguments), 0) << complaint;
  EXPECT_THAT(printed, HasSubstr("trusted on false stops, on the evidence of only 4"));
  arguments.insert(arguments.end(), {"--rig", SuiteFile("rig.preset = 'sidewalk'", "other.toml")});
  EXPECT_EQ(Validate(arguments), 2);
  EXPECT_THAT(complaint, HasSubstr("Give the rig that made it"));
}

TEST_F(Validating, OnAPatternedFloorParallaxStopsAndIpmDoesNot) {
  ASSERT_EQ(Validate({Record(kKitRig, "rgb", {"rig.frames=130"}), "--detector=parallax",
                      "--detector=ipm-mrf", "--trials=24"}),
            0)
      << complaint;
  const Json rows = AccuracyRows("run");
  ASSERT_EQ(rows.size(), 4U);
  for (const Json& row : rows) {
    const double stops = row.at("false_stop_rate").at("value");
    EXPECT_EQ(stops > 0.2, row.at("detector") == "parallax") << row.at("experiment") << stops;
  }
}

TEST_F(Validating, TheTwinOfARealXtionStopsAlongItsBands) {
  SKIP_WITHOUT(kCabinet.Path());
  std::vector<std::string> arguments = kCabinet.Arguments();
  arguments.insert(arguments.end(), {"--detector=level-jump", "--trials=1", "--set=controls=100",
                                     "--set=sweep.scene.height_m=[0.03]"});
  ASSERT_EQ(Validate(arguments), 0) << complaint;
  const auto stops = [&](int row) -> double {
    return AccuracyRows("run").at(row).at("false_stop_rate").at("value");
  };
  EXPECT_GT(stops(0), 0.3);
  EXPECT_NEAR(stops(1), stops(0), 0.15);
}

TEST_F(FloorRecordings, ARecordingIsScoredAsFreeOfHazardsWithoutLabels) {
  const std::string recording = Record(kKitRig, "rgb", {"rig.frames=25"});
  for (const auto& [detector, stops] : {std::pair("parallax", 1), {"ipm-mrf", 0}}) {
    ASSERT_EQ(Stepbench({"detect", recording, "--mount=0.129,32,0.057", "--detector", detector,
                         "-o", At("found"), "--force"}),
              0)
        << complaint;
    ASSERT_EQ(
        Stepbench({"score", recording, At("found"), "--hazard-free", "-o", At("run"), "--force"}),
        0)
        << complaint;
    EXPECT_EQ(AccuracyRows("run").at(0).at("false_stop_rate").at("value"), stops) << detector;
    EXPECT_TRUE(AccuracyRows("run").at(0).at("detection_rate").at("value").is_null());
  }
}

}  // namespace
}  // namespace stepbench
