#include "core/io/calibration/camera_file.h"
#include "core/os/files.h"
#include "core/units.h"
#include "sim/embree/embree_renderer.h"
#include "tests/sim/simulate.h"

namespace stepbench {
namespace {

// A white line down column 100 of a black wall 1 m away, as the camera slides left at 1 m/s.
cv::Mat1f PhotographLine(ColourCamera colour) {
  const Intrinsics camera = Intrinsics::Centred({200, 100}, 100);
  cv::Mat1f line = cv::Mat1f::zeros(camera.Size());
  line.col(100) = 1;
  colour.sensor.noise = false;
  const auto pose_after = [](double s) {
    return Eigen::Isometry3d(Eigen::Translation3d(-s, 0, 0));
  };
  cv::Mat grey;
  cv::extractChannel(colour.Photograph({{line, line, line}, cv::Mat1f(camera.Size(), 1)}, {},
                                       camera, pose_after, Random(1), 0),
                     grey, 0);
  return grey;
}

TEST(ColourCamera, BlurAndRollingShutterSlideByVelocityTimesTime) {
  EXPECT_NEAR(cv::countNonZero(PhotographLine({.shutter_s = 0.1}).row(50) > 70), 10, 1);
  const cv::Mat1f rolled = PhotographLine({.readout_s = 0.1});
  EXPECT_GT(rolled(0, 95), 240);
  EXPECT_GT(rolled(99, 105), 240);
}

TEST(ColourCamera, ExposureAndVignettingScaleLight) {
  const auto curve = [](double x) { return 255 * (1.055 * std::pow(x, 1 / 2.4) - 0.055); };
  EXPECT_NEAR(PhotographLine({.exposure_stops = -2})(50, 100), curve(0.25), 1);
  EXPECT_NEAR(PhotographLine({.vignetting = 1})(0, 100),
              curve(std::pow(std::cos(std::atan(0.495)), 4)), 1);
}

TEST(Gloss, AFloorReflectsTheSkyByFresnelsLaw) {
  Mesh floor = LevelFace({Eigen::Vector2d(-9, -9), Eigen::Vector2d(9, 9)}, 0, 9);
  floor.ComputeNormals();
  const Scene scene{
      .objects = {{std::make_shared<const Mesh>(floor), {.colour = Rgb::Zero(), .gloss = 1}}},
      .lighting = {.horizon = Rgb::Ones(), .zenith = Rgb::Ones()}};
  const auto seen_at = [&](double pitch_deg) {
    const View view{Intrinsics::Centred({65, 65}, 100), BaseFromCamera(0.1, Radians(pitch_deg))};
    return MakeEmbreeRenderer(scene)->Render(view, true).radiance[1](32, 32);
  };
  EXPECT_NEAR(seen_at(90), 0.04, 1e-3);
  EXPECT_NEAR(seen_at(10), 0.388, 2e-3);
}

TEST(Rig, ACalibrationFileSetsTheCameraAndFramesAreDistortedByIt) {
  const TemporaryFolder folder;
  const Intrinsics camera{320, 240, 260, 255, 150, 125, {-0.25, 0.08, 0.002, -0.001, 0}};
  WriteCameraFile(folder / "ost.yaml", camera);
  Simulation simulation =
      SimulateWith({"rig.camera=" + (folder / "ost.yaml").string(), "scene.variation=false"});
  EXPECT_EQ(simulation.calibration().camera, camera);
  const cv::Mat1f depth_m = simulation.Read(0, {.depth = true}, false).frame.depth->Metres();
  const Eigen::Vector3d corner = depth_m(239, 0) * camera.Ray({0, 239});
  EXPECT_NEAR((simulation.calibration().base_from_camera * corner).z(), 0, 1e-4);
  EXPECT_THAT([] { SimulateWith({"rig.distortion=[-2, 0, 0, 0, 0]"}); },
              IsRefusedWith("folds over"));
}

TEST(Motion, EveryPathBringsEveryRigToItsHazard) {
  for (const std::string rig : {"robot", "sidewalk"}) {
    for (const std::string path : {"approach", "straight", "oblique", "curved", "walk", "turn"}) {
      for (const std::string family : {"curb", "obstacle"}) {
        const Simulation simulation =
            SimulateWith({"rig.preset=" + rig, "rig.path=" + path, "scene.family=" + family});
        EXPECT_GE(std::ranges::count_if(simulation.Truth().frames, &FrameFacts::scored), 3)
            << rig << " " << path << " " << family;
      }
    }
  }
}

TEST(Motion, ErrorsPartWhatTheRobotBelievesFromTheTruth) {
  const auto frame_and_pose = [](const std::string& error, int trial) {
    Simulation simulation = SimulateWith(
        {"scene.variation=false", "rig.odometry=ideal", "rig.resolution_px=[64,64]", error}, trial);
    return std::pair(simulation.Read(2, {}, false).frame,
                     simulation.ViewpointOf(2).view.world_from_camera);
  };
  EXPECT_NEAR(frame_and_pose("rig.odometry_lag_s=0.1", 0).first.odom_from_base.x_m, 0.35 * 0.3,
              1e-6);

  Eigen::Array3d variance = Eigen::Array3d::Zero();
  for (int trial = 0; trial < 100; ++trial) {
    const auto [frame, pose] = frame_and_pose("rig.gravity_error_deg=1", trial);
    variance[0] += Square(Degrees(std::acos(-(pose.linear() * frame.down_in_camera).z()))) / 200;
    variance[1] +=
        Square(Degrees(std::asin(frame_and_pose("rig.mount_error_deg=1", trial).second(2, 2))) -
               7.2) /
        100;
    variance[2] +=
        Square((frame_and_pose("rig.mount_error_m=0.002", trial).second(2, 3) - 0.063) / 0.002) /
        100;
  }
  EXPECT_LT((variance.sqrt() - 1).abs().maxCoeff(), 0.2) << variance;
}

TEST(Worlds, EveryEdgeHasItsHeightInTheDepthImage) {
  const std::vector<std::vector<std::string>> worlds = {
      {"scene.family=curb", "scene.profile=rounded", "scene.radius_m=3"},
      {"scene.family=curb", "scene.profile=bevelled", "scene.side_on=true"},
      {"scene.family=sill"},
      {"scene.family=platform"},
      {"scene.distractor=ramp"},
      {"scene.distractor=camber"}};
  for (std::vector<std::string> settings : worlds) {
    settings.insert(settings.end(), {"rig.preset=handheld", "rig.depth=ideal",
                                     "scene.height_m=0.05", "scene.swell_m=0"});
    Simulation simulation = SimulateWith(settings, 2);
    const auto [frame, truth] = simulation.Read(0, {.depth = true}, true);
    const View view = simulation.ViewpointOf(0).view;
    const cv::Mat1f depth_m = frame.depth->Metres();
    std::vector<cv::Point> top;
    cv::findNonZero((truth->labels == kStepTop) & truth->scored, top);
    ASSERT_GT(top.size(), 1000U) << settings[0];
    EXPECT_GT(cv::countNonZero(truth->target), 1000) << settings[0];
    for (const cv::Point p : top) {
      const Eigen::Vector3d point =
          view.world_from_camera * (depth_m(p) * view.camera.Ray({p.x, p.y}));
      ASSERT_NEAR(point.z() - simulation.scene().terrain.Height(point.head<2>()), 0.05, 2e-3)
          << settings[0];
    }
  }
}

TEST(Worlds, ADistractorShowsInTheControlAndIsNotTruth) {
  const auto control = [](const std::string& distractor) {
    return SimulateWith(
               {"scene.variation=false", "rig.preset=sidewalk", "scene.distractor=" + distractor},
               2, true)
        .Read(3, kBothImages, true);
  };
  const cv::Mat3b plain = control("none").frame.colour->bgr;
  for (const std::string distractor :
       {"paint", "shadow", "joint", "rug", "ramp", "camber", "wall-foot"}) {
    const auto [frame, truth] = control(distractor);
    EXPECT_GT(cv::norm(frame.colour->bgr, plain, cv::NORM_INF, truth->scored), 20) << distractor;
    EXPECT_EQ(cv::countNonZero(truth->target) + cv::countNonZero(truth->lips) +
                  cv::countNonZero(truth->labels == kRiser),
              0);
  }
}

}  // namespace
}  // namespace stepbench
