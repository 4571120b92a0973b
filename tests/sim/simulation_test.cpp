#include "core/units.h"
#include "tests/sim/simulate.h"

namespace stepbench {
namespace {

TEST(Simulation, TheRobotIsScoredFromTheFarEndOfTheRangeToTheNearEnd) {
  const SequenceTruth truth = SimulateWith({"scene.variation=false"}).Truth();
  ASSERT_EQ(truth.frames.size(), 15U);
  for (int i = 0; i < 15; ++i) {
    EXPECT_NEAR(*truth.frames[i].distance_m, 1.2 - 0.07 * i, 1e-6);
    EXPECT_EQ(truth.frames[i].scored, i >= 9);
  }
}

TEST(Simulation, RiserRowsAndStretchesAreWhereGeometryPutsThem) {
  Simulation simulation =
      SimulateWith({"rig.preset=handheld", "scene.variation=false", "scene.height_m=0.1"});
  const FrameTruth truth = *simulation.Read(0, {}, true).truth;
  const auto row_of = [](double z_m) {
    return 479.5 + 633.6 * std::tan(std::atan((1.37 - z_m) / 3) - Radians(18.4));
  };
  for (int row = 300; row < 960; ++row) {
    const Label expected = row < row_of(0.1) ? kStepTop : (row < row_of(0) ? kRiser : kGround);
    ASSERT_EQ(truth.labels(row, 360), expected) << "row " << row;
    ASSERT_EQ(truth.target(row, 360) > 0, expected == kRiser) << "row " << row;
  }
  // The scored 656 columns span 3.39 m of the foot.
  const int foot = static_cast<int>(row_of(0));
  EXPECT_NEAR(std::abs(truth.target(foot, 32) - truth.target(foot, 687)), 3.39 / 0.05, 1);
  EXPECT_EQ(truth.target(foot, 31), 0);
}

TEST(Simulation, ADropShowsOnlyTheLastRowOfTheUpperLevel) {
  Simulation simulation = SimulateWith({"scene.family=step-down", "scene.variation=false"});
  const FrameTruth truth = *simulation.Read(12, {}, true).truth;
  const double lip_row = 119.5 + 250 * std::tan(std::atan(0.063 / 0.36) + Radians(7.2));
  EXPECT_EQ(cv::countNonZero(truth.labels == kRiser), 0);
  EXPECT_EQ(cv::boundingRect(truth.target > 0), cv::Rect(40, cvCeil(lip_row), 240, 1));
  EXPECT_EQ(cv::countNonZero(truth.target), 240);
}

TEST(Simulation, TheFloorHomographyFromTruePosesMapsOneFrameOntoTheNext) {
  for (int trial = 0; trial < 4; ++trial) {
    Simulation simulation = SimulateWith(
        {"scene.slope_deg=0", "scene.swell_m=0", "rig.colour.noise=false", "rig.tolerances=exact"},
        trial, true);
    const auto floor_from_image = [&](int index) {
      const View view = simulation.ViewpointOf(index).view;
      Eigen::Matrix3d columns =
          view.world_from_camera.inverse().affine()(Eigen::indexing::all, {0, 1, 3});
      return Eigen::Matrix3d((view.camera.Matrix() * columns).inverse());
    };
    const Eigen::Matrix<double, 3, 3, Eigen::RowMajor> homography =
        floor_from_image(4).inverse() * floor_from_image(3);
    const cv::Mat3b first = simulation.Read(3, kBothImages, false).frame.colour->bgr;
    const cv::Mat3b second = simulation.Read(4, kBothImages, false).frame.colour->bgr;
    cv::Mat3b warped;
    cv::warpPerspective(first, warped, cv::Matx33d(homography.data()), first.size());

    const auto rms = [&](const cv::Mat3b& image) {
      const cv::Rect floor(40, 175, 240, 60);
      cv::Mat difference;
      cv::subtract(image(floor), second(floor), difference, cv::noArray(), CV_32F);
      cv::GaussianBlur(difference, difference, {}, 1);
      return cv::norm(difference) / std::sqrt(3 * floor.area());
    };
    EXPECT_LT(rms(warped), 1.7) << "trial " << trial;
    EXPECT_LT(rms(warped), rms(first) / 2) << "trial " << trial;
  }
}

TEST(Odometry, IdealIsTrueAndConsumerDriftsByItsStatedErrors) {
  std::vector<PlanarPose> poses(101);
  for (int i = 0; i <= 100; ++i) {
    poses[i].x_m = i / 100.0;
  }
  EXPECT_EQ(MeasureOdometry(poses, 0.2, {}, Random(1)), poses);

  Eigen::Array2d variance = Eigen::Array2d::Zero();
  for (int run = 0; run < 1000; ++run) {
    const PlanarPose end =
        MeasureOdometry(
            poses, 0.2,
            {.scale_error = 0.01, .slip = 0.05, .gyro_bias_deg_per_s = 0.02, .yaw_noise_deg = 0.05},
            Random(run))
            .back();
    variance += Eigen::Array2d(end.x_m - 1, Degrees(end.yaw_rad)).square() / 1000;
  }
  EXPECT_NEAR(std::sqrt(variance[0]), std::hypot(0.01, 0.05 / 10), 0.001);
  EXPECT_NEAR(std::sqrt(variance[1]), std::hypot(0.02 * 20, 0.05 * 10), 0.05);
}

}  // namespace
}  // namespace stepbench
