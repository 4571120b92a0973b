#include <opencv2/imgproc.hpp>

#include "core/os/parallel.h"
#include "tests/sim/simulate.h"

namespace stepbench {
namespace {

// One frame of the sidewalk rig before a step that is not there, beside the truth.
struct StereoFrame {
  explicit StereoFrame(std::vector<std::string> settings, int trial = 0) {
    settings.insert(settings.begin(), {"rig.preset=sidewalk", "rig.path=still",
                                       "scene.distance_m=2.5", "rig.depth_sensor.method=stereo",
                                       "rig.depth_sensor.warp_per_m2=0", "scene.distractor=none"});
    Simulation simulation = SimulateWith(settings, trial, /*control=*/true);
    const Capture capture = simulation.Read(0, {.depth = true}, true);
    measured_m = capture.frame.depth->Metres();
    true_m = simulation.Render(0, false).depth_m;
    labels = capture.truth->labels;
  }

  // Clear of the left band.
  [[nodiscard]] cv::Mat1b GroundWithin(double farthest_m) const {
    cv::Mat1b ground = (labels == kGround) & (true_m < farthest_m);
    ground.colRange(0, 120) = 0;
    return ground;
  }
  [[nodiscard]] double Holes(double farthest_m) const {
    return cv::mean(measured_m == 0, GroundWithin(farthest_m))[0] / 255;
  }
  // The mean and the deviation of the error in inverse depth.
  [[nodiscard]] std::array<double, 2> Errors(double farthest_m) const {
    cv::Scalar mean;
    cv::Scalar deviation;
    cv::meanStdDev(1 / cv::max(measured_m, 0.01) - 1 / cv::max(true_m, 0.01), mean, deviation,
                   GroundWithin(farthest_m) & (measured_m > 0));
    return {mean[0], deviation[0]};
  }

  cv::Mat1f measured_m;
  cv::Mat1f true_m;
  cv::Mat1b labels;
};

TEST(Stereo, MeasuresTexturedGroundWithoutBiasThroughAnyLens) {
  constexpr double kPxPerInverseM = 424 * 0.05;
  for (const char* lens : {"rig.distortion=[0,0,0,0,0]", "rig.distortion=[-0.1,0.01,0,0,0]",
                           "rig.resolution_px=[424,240]"}) {
    const StereoFrame frame({"scene.place=street", "scene.floor=asphalt", lens});
    EXPECT_LT(frame.Holes(2), 0.01) << lens;
    EXPECT_NEAR(kPxPerInverseM * frame.Errors(2)[0], 0, 0.03) << lens;
    EXPECT_THAT(kPxPerInverseM * frame.Errors(2)[1], testing::DoubleNear(0.13, 0.08)) << lens;
  }
}

TEST(Stereo, AWetFloorGivesDepthBelowTheGround) {
  const auto sunken = [](const char* wetness) {
    int pixels = 0;
    for (int trial = 0; trial < 3; ++trial) {
      const StereoFrame frame({"scene.place=room", "scene.floor=marble", wetness}, trial);
      pixels += cv::countNonZero(frame.GroundWithin(4) & (frame.measured_m > 1.25 * frame.true_m));
    }
    return pixels;  // A quarter too far is 11 cm under the floor.
  };
  const int wet = sunken("scene.wetness=1");
  EXPECT_GT(wet, 3000);
  EXPECT_GT(wet, 5 * sunken("scene.wetness=0"));
}

TEST(Stereo, AFenceGivesGhostsNearerThanAnythingThatIsThere) {
  const auto ghosts = [](const char* distractor) {
    int pixels = 0;
    for (int trial = 0; trial < 3; ++trial) {
      const StereoFrame frame({"scene.place=street", "scene.edge_angle_spread_deg=0", distractor},
                              trial);
      // Above the horizon, nothing is nearer than the fence at about 2 m.
      const cv::Mat1f above_m = frame.measured_m.rowRange(0, 160);
      pixels +=
          cv::countNonZero((above_m > 0) & (above_m < 1) & (frame.true_m.rowRange(0, 160) > 1.5));
    }
    return pixels;
  };
  const int fenced = ghosts("scene.distractor=fence");
  EXPECT_GT(fenced, 3000);
  EXPECT_GT(fenced, 3 * ghosts("scene.distractor=none"));
}

TEST(Stereo, ABlankFloorNeedsTheDotsWhichTheSunDrowns) {
  const auto holes = [](const char* light, const char* more) {
    return StereoFrame(
               {"scene.place=open", "scene.floor=vinyl", "scene.floor_contrast=0", light, more})
        .Holes(1.5);
  };
  EXPECT_LT(holes("scene.light=indoor", "scene.wetness=0"), 0.05);
  EXPECT_GT(holes("scene.light=indoor", "rig.depth_sensor.stereo.projector_lux=0"), 0.8);
  EXPECT_GT(holes("scene.light=sun", "scene.wetness=0"), 0.8);
  EXPECT_LT(holes("scene.light=sun", "rig.depth_sensor.stereo.projector_lux=20000"), 0.05);
  EXPECT_LT(StereoFrame({"scene.place=open", "scene.floor=asphalt", "scene.light=sun"}).Holes(1.5),
            0.05);
}

TEST(Stereo, FattensWhatStandsBeforeABlankBackground) {
  const StereoFrame frame({"scene.place=open", "scene.distractor=fence", "rig.pitch_down_deg=0"});
  const cv::Mat1b sky = frame.labels == kNothing;
  EXPECT_GT(cv::countNonZero(sky & (frame.measured_m > 0)), 2000);
}

TEST(Stereo, TheD455ErrsLessByItsLongerBaseline) {
  const auto deviation = [](const char* sensor) {
    return StereoFrame({"scene.place=open", "scene.floor=asphalt", "rig.pitch_down_deg=60",
                        "rig.mount_height_m=1.5", "scene.distance_m=1.2", sensor})
        .Errors(3)[1];
  };
  EXPECT_NEAR(deviation("rig.depth=realsense-d435") / deviation("rig.depth=realsense-d455"), 1.9,
              0.6);
}

TEST(Stereo, DoesNotDependOnThreads) {
  const std::vector<std::string> settings = {"scene.wetness=0.7", "scene.floor=cobbles"};
  cv::Mat1f alone_m;
  OnOneThread([&] { alone_m = StereoFrame(settings).measured_m; });
  EXPECT_EQ(cv::norm(alone_m, StereoFrame(settings).measured_m), 0);
}

TEST(Stereo, NeedsABaseline) {
  EXPECT_THAT([] { (void)SimulateWith({"rig.depth_sensor.method=stereo"}); },
              IsRefusedWith("rig.depth_sensor.method", "baseline_m", "realsense-d435"));
}

}  // namespace
}  // namespace stepbench
