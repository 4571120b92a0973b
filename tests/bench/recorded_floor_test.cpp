#include "core/io/image_file.h"
#include "tests/bench/floor_recordings.h"
#include "tests/bench/real_data.h"

namespace stepbench {
namespace {

using testing::HasSubstr;

class RecordingFamily : public FloorRecordings {
 protected:
  [[nodiscard]] std::string SuiteOn(const std::string& recording,
                                    std::string_view more = "") const {
    return SuiteFile(fmt::format("detectors = ['level-jump']\nscene.family = 'recording'\n"
                                 "scene.recording = '{}'\n{}",
                                 recording, more),
                     "real.toml");
  }

  double H90(const std::string& run) const {
    return SummaryOf(run).at("min_heights").at(0).at("h90_m").at("value");
  }
};

TEST_F(RecordingFamily, ASimulatedRecordingGivesTheHeightThatSimulatingTheStepGives) {
  const std::string sweep =
      "trials = 24\nscene.distance_m = 1.3\nrig.path = 'still'\n"
      "score.range_m = [0, 2.5]\nsweep.scene.height_m = [0.004, 0.0055, 0.0075, 0.01, 0.014, "
      "0.02]\n";
  const std::string recording = Record(kDepthRig, "depth", {"scene.place=open"});
  ASSERT_EQ(Stepbench({"run", SuiteOn(recording, sweep), "-o", At("real")}), 0) << complaint;
  const std::string simulated =
      SuiteFile(sweep +
                "detectors = ['level-jump']\nscene.place = 'open'\nscene.distractor = 'none'\n"
                "rig.preset = 'sidewalk'\nrig.resolution_px = [424, 240]\nrig.mount_height_m = "
                "0.6\nrig.pitch_down_deg = 30\n"
                "score.region = [0, 0, 1, 1]");
  ASSERT_EQ(Stepbench({"run", simulated, "-o", At("twin")}), 0) << complaint;
  EXPECT_NEAR(std::log(H90("real") / H90("twin")), 0, std::log(1.3));
}

TEST_F(RecordingFamily, TheStepStaysPutByThePosesOrElseApproachesAtTheRigsSpeed) {
  const std::string recording = Record(kDepthRig, "depth", {"rig.tolerances=exact"});
  const auto travel_m = [&] {
    const std::string suite =
        SuiteOn(recording,
                "trials = 1\nscene.distance_m = 1.5\nscene.variation = false\n"
                "scene.direction = 'down'\nrig = {frames = 6, speed_mps = 0.1}");
    EXPECT_EQ(Stepbench({"generate", suite, "-o", At("stepped"), "--force"}), 0) << complaint;
    const Json frames =
        Json::parse(ReadFile(At("stepped/real-c00-t000/truth/trial.json"))).at("frames");
    EXPECT_NEAR(frames.front().at("distance_m"), 1.5, 0.01);
    return frames.front().at("distance_m").get<double>() -
           frames.back().at("distance_m").get<double>();
  };
  EXPECT_NEAR(travel_m(), 0.4, 0.01);
  std::filesystem::remove(recording + "/odometry.txt");
  EXPECT_NEAR(travel_m(), 0.1, 0.01);
}

TEST_F(RecordingFamily, MoreTrialsOnTheSameFramesDoNotNarrowAnInterval) {
  const std::string suite = SuiteOn(Record(kDepthRig, "depth"), "scene.height_m = 0.05");
  const auto highest_rate = [&](const std::string& trials) -> double {
    EXPECT_EQ(Stepbench({"run", suite, "--trials", trials, "-o", At("run"), "--force"}), 0)
        << complaint;
    const Json row = AccuracyRows("run").at(0);
    EXPECT_EQ(row.at("detection_rate").at("value"), 1);
    return row.at("detection_rate").at("low");
  };
  EXPECT_DOUBLE_EQ(highest_rate("48"), highest_rate("12"));
}

TEST_F(RecordingFamily, TheSearchAndTheGateWorkOnIt) {
  const std::string suite = SuiteOn(Record(kDepthRig, "depth"), "rig.path = 'still'\ntrials = 12");
  ASSERT_EQ(Stepbench({"min-height", suite, "-o", At("lowest")}), 0) << complaint;
  EXPECT_LT(SummaryOf("lowest").at("min_heights").at(0).at("h90_m").at("high"), 0.02);
  const auto run = [&](const std::string& name, const std::string& lowest_m) {
    return Stepbench({"run", suite, "--set=scene.height_m=0.03", "-o", At(name),
                      "--set=detector.level-jump.min_height_m=" + lowest_m});
  };
  ASSERT_EQ(run("before", "0.003") + run("blind", "0.05"), 0) << complaint;
  EXPECT_EQ(Stepbench({"compare", At("before"), At("before")}), 0) << printed;
  EXPECT_EQ(Stepbench({"compare", At("before"), At("blind")}), 1) << printed;
}

TEST_F(RecordingFamily, AnAxisThatCannotChangeTheFramesIsRefused) {
  const std::string suite =
      SuiteOn(Record(kDepthRig, "depth"), "sweep.rig.mount_height_m = [0.3, 0.6]");
  EXPECT_EQ(Stepbench({"run", suite, "-o", At("run")}), 2);
  EXPECT_THAT(complaint, HasSubstr("a recording has its own camera"));
}

class UnfitRecordings : public RecordingFamily {
 protected:
  void ExpectRefused(const std::string& recording, const std::string& cause) {
    for (const auto& [command, input] :
         {std::pair("fit", recording), {"validate", recording}, {"run", SuiteOn(recording)}}) {
      EXPECT_EQ(Stepbench({command, input, "-o", At("out")}), 2) << command;
      EXPECT_THAT(complaint, HasSubstr(cause)) << command;
      EXPECT_FALSE(std::filesystem::exists(At("out"))) << command;
    }
  }
};

TEST_F(UnfitRecordings, TooFewFrames) {
  ExpectRefused(Record(kDepthRig, "depth", {"rig.frames=5"}), "too few frames");
}

TEST_F(UnfitRecordings, AWallAndNoFloor) {
  const std::string recording = Record(kDepthRig, "depth", {"rig.frames=10"});
  for (const auto& file : std::filesystem::directory_iterator(recording + "/depth")) {
    WriteImage(file.path(), cv::Mat1w(240, 424, 6000));
  }
  ExpectRefused(recording, "floor");
}

TEST_F(UnfitRecordings, ARealStepUpOrDown) {
  for (const std::string family : {"step-up", "step-down"}) {
    ExpectRefused(Record(kDepthRig, "depth",
                         {"scene.family=" + family, "scene.height_m=0.02", "scene.distance_m=2.5"}),
                  "has a real step in it");
  }
}

TEST_F(UnfitRecordings, ARiseInColour) {
  const std::string recording = Record("[rig]\nframes = 40", "rgb",
                                       {"scene.family=step-up", "scene.height_m=0.06",
                                        "scene.distance_m=1.8", "scene.floor=pavers"});
  EXPECT_EQ(Stepbench({"fit", recording, "-o", At("rig.toml")}), 2);
  EXPECT_THAT(complaint, HasSubstr("has a real step in it"));
}

TEST_F(UnfitRecordings, ADepthScaleThatPutsTheCameraOnARoof) {
  EXPECT_EQ(
      Stepbench({"fit", Record(kDepthRig, "depth"), "--depth-scale=900", "-o", At("rig.toml")}), 2);
  EXPECT_THAT(complaint, HasSubstr("--depth-scale"));
}

TEST_F(UnfitRecordings, ButNotTheRipplesAndReflectionsOfRealFlatFloors) {
  SKIP_WITHOUT(PublicData("real"));
  for (const RealFloor& real : {kLab, kStill}) {
    std::vector<std::string> arguments = {"fit", "-o", At("rig.toml"), "--force"};
    std::ranges::copy(real.Arguments(), std::back_inserter(arguments));
    EXPECT_EQ(Stepbench(arguments), 0) << complaint;
  }
}

TEST_F(UnfitRecordings, ARealCurb) {
  SKIP_WITHOUT(PublicData("real"));
  std::filesystem::create_directory(At("curb"));
  for (int i = 0; i < 8; ++i) {
    std::filesystem::copy(PublicData("real/gmrpd-curb/sample2_depth_u16.png"),
                          At(fmt::format("curb/{}.png", i)));
  }
  EXPECT_EQ(Stepbench({"fit", At("curb"), "--camera=925,925,640,360", "--depth-scale=1000", "-o",
                       At("rig.toml")}),
            2);
  EXPECT_THAT(complaint, HasSubstr("cm down"));
}

}  // namespace
}  // namespace stepbench
