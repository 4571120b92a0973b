#include <set>

#include <opencv2/imgproc.hpp>

#include "core/units.h"
#include "tests/sim/simulate.h"

namespace stepbench {
namespace {

// The mean and the deviation of the heights of one label, as a camera that looks down sees them.
std::array<double, 2> HeightsOf(Simulation& simulation, Label label) {
  const Capture capture = simulation.Read(0, {}, true);
  const cv::Mat1f heights_m = 3 - simulation.Render(0, false).depth_m;
  cv::Scalar mean;
  cv::Scalar deviation;
  cv::meanStdDev(heights_m, mean, deviation, capture.truth->labels == label);
  return {mean[0], deviation[0]};
}

TEST(RoughGround, AStepHasItsHeightBetweenTheMeanLevels) {
  for (const auto& [floor, least_rms_m] :
       {std::pair("gravel", 0.003), {"grass", 0.004}, {"cobbles", 0.003}, {"tactile", 0.0008}}) {
    for (const char* family : {"step-up", "platform"}) {
      Simulation simulation = SimulateWith(
          {fmt::format("scene.floor={}", floor), fmt::format("scene.family={}", family),
           "scene.variation=false", "scene.height_m=0.03", "scene.distance_m=0.1", "rig.path=still",
           "rig.mount_height_m=3", "rig.pitch_down_deg=90", "rig.resolution_px=[600,600]",
           "rig.focal_px=1150", "score.range_m=[0,1]", "score.region=[0,0,1,1]"},
          1);
      SCOPED_TRACE(fmt::format("{} {}", floor, family));
      const auto [low_m, rms_m] = HeightsOf(simulation, kGround);
      EXPECT_NEAR(low_m, 0, 0.001);
      EXPECT_NEAR(HeightsOf(simulation, kStepTop)[0], 0.03, 0.001);
      EXPECT_GT(rms_m, least_rms_m);
    }
  }
}

TEST(RoughGround, FollowsARampAndABendAndHasNoCracks) {
  for (const char* more :
       {"scene.distractor=ramp", "scene.distractor=camber", "scene.radius_m=1"}) {
    Simulation simulation = SimulateWith({"rig.preset=sidewalk", "rig.tolerances=exact",
                                          "scene.family=curb", "scene.floor=tactile", more});
    const Rendering rendering = simulation.Render(0, false);
    const cv::Mat1b labels = simulation.Read(0, {}, true).truth->labels;
    const View view = simulation.ViewpointOf(0).view;
    EXPECT_EQ(cv::countNonZero(rendering.objects.rowRange(240, 480) == 0), 0);
    int strays = 0;
    for (int row = 240; row < 480; ++row) {
      for (int col = 0; col < 848; ++col) {
        const Eigen::Vector3d p =
            view.world_from_camera * (rendering.depth_m(row, col) * view.camera.Ray({col, row}));
        const double above_m = p.z() - simulation.scene().terrain.Height(p.head<2>());
        strays += labels(row, col) == kGround && std::abs(above_m - 0.002) > 0.006 ? 1 : 0;
      }
    }
    EXPECT_LT(strays, 100) << more;
  }
}

TEST(RoughGround, AnOvergrownStepIsStillAHazardAndTheGroundIsNot) {
  const std::vector<std::string> settings = {"scene.floor=grass", "scene.height_m=0.005",
                                             "scene.distractor=leaves"};
  for (const bool control : {false, true}) {
    Simulation simulation = SimulateWith(settings, 1, control);
    const FrameTruth truth = *simulation.Read(simulation.Truth().ExampleFrame(), {}, true).truth;
    EXPECT_EQ(cv::countNonZero(truth.target) > 200, !control);
    EXPECT_EQ(cv::countNonZero(truth.scored & (truth.labels == kObstacle)), 0);
  }
}

TEST(RoughGround, RocksTheRobot) {
  const auto rocking = [](const char* floor) {
    const Simulation simulation =
        SimulateWith({floor, "rig.tolerances=exact", "rig.path=straight", "scene.slope_deg=0",
                      "scene.swell_m=0", "scene.distractor=none"});
    return (simulation.ViewpointOf(0).view.world_from_camera.linear() -
            simulation.ViewpointOf(1).view.world_from_camera.linear())
        .norm();
  };
  EXPECT_LT(rocking("scene.floor=concrete"), 1e-9);
  EXPECT_GT(rocking("scene.floor=cobbles"), 1e-3);
}

TEST(SmallThings, ACableThinnerThanAPixelIsOneUnbrokenLine) {
  for (int trial = 0; trial < 6; ++trial) {
    Simulation simulation =
        SimulateWith({"scene.family=obstacle", "scene.obstacle=cable", "scene.place=open",
                      "rig.preset=handheld", "rig.resolution_px=[240,320]", "rig.depth=ideal"},
                     trial);
    const Capture capture = simulation.Read(0, kBothImages, true);
    cv::Mat pieces;
    EXPECT_EQ(cv::connectedComponents(capture.truth->labels == kObstacle, pieces), 2) << trial;
    EXPECT_GT(cv::countNonZero(capture.truth->target), 15) << trial;
  }
}

TEST(SmallThings, DifferFromTrialToTrialAndAreOfTheirRealSize) {
  for (const auto& [name, height_m] : {std::pair("sock", Range{0.008, 0.04}),
                                       {"cable", {0.006, 0.014}},
                                       {"toy", {0.011, 0.08}},
                                       {"shoe", {0.03, 0.14}}}) {
    std::set<double> heights_m;
    for (int trial = 0; trial < 12; ++trial) {
      heights_m.insert(
          *SimulateWith({"scene.family=obstacle", fmt::format("scene.obstacle={}", name)}, trial)
               .Truth()
               .height_m);
    }
    EXPECT_GE(heights_m.size(), 6) << name;
    EXPECT_GE(*heights_m.begin(), height_m.low) << name;
    EXPECT_LE(*heights_m.rbegin(), height_m.high) << name;
  }
}

TEST(AutoExposure, LengthensTheShutterAndThenRaisesTheGain) {
  const cv::Mat1f scene(48, 64, 0.19F);
  const auto at = [&](double lux) {
    return AutoExposure().Meter(scene, lux, {.full_well_e = 6000});
  };
  EXPECT_NEAR(at(30000).shutter_ratio, 0.01, 1e-6);
  EXPECT_NEAR(at(150).shutter_ratio, 2, 1e-4);
  EXPECT_NEAR(at(150).sensor.full_well_e, 6000, 0.1);
  EXPECT_NEAR(at(15).shutter_ratio, 4, 1e-4);
  EXPECT_NEAR(at(15).sensor.full_well_e, 1200, 0.1);
  EXPECT_NEAR(at(15).exposure, 1, 1e-4);
  EXPECT_NEAR(at(300.0 / 128).exposure, 0.5, 1e-4);
}

cv::Mat1f GreenOf(const std::vector<std::string>& settings) {
  Simulation simulation = SimulateWith(settings, 0, /*control=*/true);
  cv::Mat green;
  cv::extractChannel(simulation.Read(0, {.colour = true}, false).frame.colour->bgr, green, 1);
  return green;
}

TEST(Light, DuskIsExposedForAndSoIsNoisierAndMoreBlurred) {
  const auto detail = [](const char* light, std::vector<std::string> settings) {
    settings.insert(settings.end(), {light, "rig.preset=sidewalk", "scene.place=open",
                                     "scene.floor=asphalt", "scene.distractor=none"});
    const cv::Mat1f floor = GreenOf(settings).rowRange(380, 480);
    EXPECT_GT(cv::mean(floor)[0], 35);  // At the exposure of day it would be under 5.
    return cv::norm(floor.rowRange(1, 100), floor.rowRange(0, 99)) / cv::mean(floor)[0];
  };
  EXPECT_GT(detail("scene.light=dusk", {"scene.floor_contrast=0"}),
            1.5 * detail("scene.light=day", {"scene.floor_contrast=0"}));
  EXPECT_LT(detail("scene.light=dusk", {"rig.colour.noise=false"}),
            0.6 * detail("scene.light=day", {"rig.colour.noise=false"}));
}

TEST(Light, AtNightTheLampLightsWhatIsNear) {
  const auto near_over_far = [](const char* lamp) {
    const cv::Mat1f green = GreenOf({"rig.preset=sidewalk", "scene.place=open", "scene.light=night",
                                     "scene.distractor=none", lamp});
    return cv::mean(green.row(450))[0] / cv::mean(green.row(220))[0];
  };
  EXPECT_GT(near_over_far("rig.lamp_lux=200"), 3);
  EXPECT_NEAR(near_over_far("rig.lamp_lux=0"), 1, 0.3);
}

TEST(Light, ASunInViewVeilsThePicture) {
  double most = 0;
  for (int trial = 0; trial < 8; ++trial) {
    const auto brightness = [&](const char* glare) {
      Simulation simulation = SimulateWith({"scene.place=open", "scene.light=sun", glare}, trial);
      return cv::mean(simulation.Read(0, {.colour = true}, false).frame.colour->bgr)[1];
    };
    most = std::max(most, brightness("rig.colour.glare=0.6") - brightness("rig.colour.glare=0"));
  }
  EXPECT_GT(most, 3);
}

TEST(Mount, YawTurnsTheViewAndNotTheWay) {
  Simulation simulation = SimulateWith({"rig.yaw_deg=20", "rig.roll_deg=5", "rig.pitch_down_deg=10",
                                        "scene.variation=false", "rig.path=straight"});
  const Eigen::Isometry3d first = simulation.ViewpointOf(0).view.world_from_camera;
  const Eigen::Vector3d axis = first.linear().col(2);
  EXPECT_NEAR(Degrees(std::atan2(axis.y(), axis.x())), 20, 1e-9);
  EXPECT_NEAR(Degrees(std::asin(-axis.z())), 10, 1e-9);
  EXPECT_TRUE(first.isApprox(simulation.calibration().base_from_camera));
  EXPECT_NEAR(simulation.ViewpointOf(3).view.world_from_camera.translation().y(), 0, 1e-9);
}

}  // namespace
}  // namespace stepbench
