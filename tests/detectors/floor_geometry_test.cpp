#include <cmath>

#include "core/units.h"
#include "detectors/common/earlier_frames.h"
#include "detectors/common/obstacle_distance.h"
#include "detectors/common/plane_homography.h"
#include "tests/support.h"

namespace stepbench {
namespace {

TEST(TraceBack, AgreesWithProjectedPointsOfFloorAndWall) {
  constexpr double kWallAheadM = 0.6;
  Calibration rig{
      Intrinsics::Centred({160, 120}, 120),
      Eigen::Translation3d(0.12, -0.03, 0) * BaseFromCamera(0.2, Radians(10), Radians(4))};
  const Eigen::Isometry3d earlier_base_from_base = PlanarPose{0.07, 0.01, 0.1}.Isometry();
  const Eigen::Isometry3d earlier_camera_from_base =
      rig.base_from_camera.inverse() * earlier_base_from_base;
  const cv::Rect region(10, 5, 140, 110);
  for (const double k1 : {0.0, -0.1}) {
    rig.camera.distortion[0] = k1;
    const EarlierPixels traced = TraceBack(rig, region, earlier_base_from_base, {kWallAheadM});
    for (int row = 0; row < region.height; row += 3) {
      for (int col = 0; col < region.width; col += 3) {
        const Eigen::Vector3d ray =
            rig.base_from_camera.linear() * rig.camera.Ray({region.x + col, region.y + row});
        const double depth_m = std::min(-0.2 / ray.z(), kWallAheadM / ray.x());
        const Eigen::Vector2d expected = rig.camera.Project(
            earlier_camera_from_base * (rig.base_from_camera.translation() + depth_m * ray));
        const bool seen =
            ray.z() < 0 &&
            cv::Rect2d(0, 0, 159, 119).contains(cv::Point2d(expected.x(), expected.y()));
        ASSERT_EQ(traced.valid(row, col) != 0, seen) << row << ", " << col;
        if (seen) {
          ASSERT_NEAR(traced.position(row, col)[0], expected.x(), 1e-3);
          ASSERT_NEAR(traced.position(row, col)[1], expected.y(), 1e-3);
        }
      }
    }
  }
}

TEST(ObstacleDistance, KeepsALegAndIgnoresASpike) {
  const Calibration rig{Intrinsics::Centred({320, 240}, 250),
                        Eigen::Translation3d(0.1, 0, 0) * BaseFromCamera(0.063, Radians(-7.2))};
  cv::Mat1b mask(80, 240, uchar{0});
  EXPECT_FALSE(ObstacleDistanceM(rig, mask, {40, 160}, 5));
  mask(cv::Rect(100, 0, 3, 40)) = 255;
  mask(cv::Rect(20, 0, 2, 70)) = 255;
  const double expected_m = 0.063 / std::tan(std::atan((199.5 - 119.5) / 250) - Radians(7.2));
  EXPECT_NEAR(ObstacleDistanceM(rig, mask, {40, 160}, 5).value(), expected_m, 1e-9);
  EXPECT_FALSE(ObstacleDistanceM(rig, mask, {40, 0}, 5)) << "above the horizon";
}

TEST(EarlierFrames, GivesTheLatestFrameFarEnoughBack) {
  EarlierFrames frames(0.05);
  const auto earlier_x_m = [&](double x_m) {
    const auto earlier = frames.Pair({.odom_from_base = {.x_m = x_m}});
    return earlier ? std::optional(earlier->odom_from_base.x_m) : std::nullopt;
  };
  EXPECT_FALSE(earlier_x_m(0));
  EXPECT_FALSE(earlier_x_m(0.02));
  EXPECT_FALSE(earlier_x_m(0.04));
  EXPECT_EQ(earlier_x_m(0.06), 0);
  EXPECT_EQ(earlier_x_m(0.08), 0.02);
  EXPECT_EQ(earlier_x_m(0.08), 0.02);
  EXPECT_EQ(earlier_x_m(0.15), 0.08);
}

}  // namespace
}  // namespace stepbench
