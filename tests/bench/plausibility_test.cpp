#include "bench/recording/motion_checks.h"
#include "bench/recording/mount.h"
#include "core/random.h"
#include "detectors/common/ground_plane.h"
#include "tests/detectors/depth_scenes.h"
#include "tests/support.h"

namespace stepbench {
namespace {

struct Move {
  int steps = 0;  // Of a tenth of a second.
  double forward_m = 0;
  double turn_rad = 0;
};

using PoseEdit = std::function<Eigen::Isometry3d(const PlanarPose&)>;

// A two-wheeled robot whose camera is `lever_m` ahead of its axle, as `edit` logs it.
PoseFile Driven(const std::vector<Move>& moves, const PoseEdit& edit = &PlanarPose::Isometry,
                double lever_m = 0) {
  std::map<double, Eigen::Isometry3d> poses;
  Eigen::Isometry3d axle = Eigen::Isometry3d::Identity();
  for (const auto& [steps, forward_m, turn_rad] : moves) {
    for (int i = 0; i < steps; ++i) {
      poses.emplace(0.1 * poses.size(),
                    edit(PlanarPose::Of(axle * Eigen::Translation3d(lever_m, 0, 0))));
      axle = axle * PlanarPose{forward_m, 0, turn_rad}.Isometry();
    }
  }
  return {.track = PoseTrack(poses), .unitless = {"time", "x", "y", "yaw"}};
}

void CheckAsOdometry(const PoseFile& file) {
  const FrameClock frames{.start_s = 0, .end_s = 3, .period_s = 0.2};
  CheckPoseClock(file, frames, "p");
  CheckSpeed(file, frames, "p");
  CheckRobotPoses(file, "p");
}

TEST(MotionChecks, RealRobotsReverseWaitSpinAndJitter) {
  Random random(1);
  const auto noisy = [&](const PlanarPose& p) {
    return PlanarPose{p.x_m + 0.02 * random.Normal(), p.y_m + 0.02 * random.Normal(),
                      p.yaw_rad + 0.02 * random.Normal()}
        .Isometry();
  };
  for (const std::vector<Move>& moves : std::vector<std::vector<Move>>{
           {{40, -0.05, 0.01}},
           {{3000, 0, 0}, {40, 0.05, 0}},
           {{100, 0, 0.1}},
           {{50, 0.6, 0.02}},
           {{10, 0.03, 0}, {16, 0, 0.1}, {10, -0.03, 0}, {30, 0, -0.1}, {20, 0.03, 0.05}}}) {
    for (const double lever_m : {0.0, 0.4}) {
      EXPECT_NO_THROW(CheckAsOdometry(Driven(moves, &PlanarPose::Isometry, lever_m)));
      EXPECT_NO_THROW(CheckAsOdometry(Driven(moves, noisy, lever_m)));
    }
  }
}

TEST(MotionChecks, AWrongUnitOrAxisIsNamed) {
  using P = const PlanarPose&;
  const std::vector<Move> gentle = {{40, 0.05, 0.0005}};
  const std::vector<Move> bend = {{40, 0.05, 0.02}};
  for (const auto& [file, cause] : std::vector<std::pair<PoseFile, std::string>>{
           {Driven(gentle,
                   [](P p) { return PlanarPose{p.x_m, p.y_m, Degrees(p.yaw_rad)}.Isometry(); }),
            "yaw_deg"},
           {Driven(bend, [](P p) { return PlanarPose{p.x_m, p.y_m, -p.yaw_rad}.Isometry(); }),
            "clockwise"},
           {Driven(gentle,
                   [](P p) { return PlanarPose{p.x_m, p.y_m, kPi / 2 - p.yaw_rad}.Isometry(); }),
            "sideways"},
           {Driven(bend,
                   [](P p) { return PlanarPose{100 * p.x_m, 100 * p.y_m, p.yaw_rad}.Isometry(); }),
            "x_cm"},
           {Driven({{10, 0.05, 0}, {1, 30, 0}, {10, 0.05, 0}}), "reset"}}) {
    const PoseFile& poses = file;
    EXPECT_THAT([&] { CheckAsOdometry(poses); }, IsRefusedWith(cause));
  }
  const Eigen::Isometry3d still = Eigen::Isometry3d::Identity();
  const PoseFile in_ms{PoseTrack({{0, still}, {1000, still}, {2000, still}})};
  EXPECT_THAT([&] { CheckAsOdometry(in_ms); }, IsRefusedWith("time_ms"));
}

TEST(MotionChecks, ACamerasPosesMustFitItsMount) {
  const Eigen::Isometry3d mount = BaseFromCamera(0.3, Radians(20));
  const std::vector<Move> bend = {{40, 0.05, 0.02}};
  const PoseFile camera = Driven(bend, [&](const PlanarPose& p) { return p.Isometry() * mount; });
  EXPECT_NO_THROW(CheckCameraPoses(camera, mount, "p"));
  EXPECT_NO_THROW(CheckCameraPoses(
      Driven(bend, [&](const PlanarPose& p) { return mount.inverse() * p.Isometry() * mount; }),
      mount, "p"));
  EXPECT_THAT([&] { CheckCameraPoses(camera, BaseFromCamera(0.3, Radians(-20)), "p"); },
              IsRefusedWith("leave the floor"));
  for (const PoseFile& robot : {Driven(bend), Driven({{30, 0, 0.1}})}) {
    EXPECT_THAT([&] { CheckCameraPoses(robot, mount, "p"); }, IsRefusedWith("--odometry"));
  }
}

TEST(MotionChecks, HandheldCamerasPass) {
  SKIP_WITHOUT(PublicData("real"));
  for (const char* name : {"real/xtion-cabinet/camera-poses.txt", "formats/tum/groundtruth.txt"}) {
    const PoseFile file = ReadPoseFile(PublicData(name));
    EXPECT_NO_THROW(CheckSpeed(file, {0, 2e9, 0.03}, name));
    EXPECT_NO_THROW(CheckCameraPoses(file, BaseFromCamera(1.1, Radians(40)), name));
  }
}

// The floor begins 0.73 m ahead.
StepView CloseStep(double height_m, double distance_m) {
  return {.camera = Intrinsics::Centred({320, 240}, 260),
          .base_from_camera = BaseFromCamera(0.6, Radians(15)),
          .distance_m = distance_m,
          .height_m = height_m};
}

TEST(Mount, TheFloorIsTheGroundUnderfootHoweverLittleIsInView) {
  for (const double height_m : {0.03, 0.15, -0.15}) {
    for (const double distance_m : {0.76, 0.85, 1.0}) {
      const DepthImage depth = *CloseStep(height_m, distance_m).Render().depth;
      EXPECT_NEAR(EstimateMount(depth).value().translation().z(), 0.6, 0.005)
          << height_m << " at " << distance_m;
    }
  }
}

TEST(Mount, ABoxAtTheCamerasFeetIsNotTheFloor) {
  const DepthImage depth = *CloseStep(0, 1).Render().depth;
  const cv::Rect box(100, 180, 120, 60);
  CloseStep(0.1, 0.1).Render().depth->counts(box).copyTo(depth.counts(box));
  EXPECT_NEAR(EstimateMount(depth).value().translation().z(), 0.6, 0.005);
}

TEST(Mount, OneThatContradictsTheFloorIsRefused) {
  std::array depth = {*CloseStep(0.15, 0.85).Render().depth};
  EXPECT_EQ(SettleMount({0.63, 13}, depth, "d").base_from_camera.translation().z(), 0.63);
  EXPECT_THAT([&] { return SettleMount({0.6, -15}, depth, "d"); }, IsRefusedWith("sign"));
  for (const double counts_per_m : {500, 25000}) {
    depth[0].counts_per_m = counts_per_m;
    EXPECT_THAT([&] { return SettleMount({0.6, 15}, depth, "d"); }, IsRefusedWith("--depth-scale"));
  }
}

TEST(Mount, AViewOfAWallOrOfOneTreadContradictsNothing) {
  const DepthImage wall = *CloseStep(5, 0.5).Render().depth;
  const DepthImage tread = *CloseStep(0.2, 0.1).Render().depth;
  EXPECT_NO_THROW(std::ignore = SettleMount({0.6, 15}, std::array{wall}, "d"));
  EXPECT_NO_THROW(std::ignore = SettleMount(
                      {0.6, 15}, std::array{tread, *CloseStep(0, 1).Render().depth}, "d"));
}

}  // namespace
}  // namespace stepbench
