#include "core/camera.h"

#include "core/frame.h"
#include "core/io/calibration/camera_file.h"
#include "core/os/files.h"
#include "core/units.h"
#include "tests/support.h"

namespace stepbench {
namespace {

TEST(Camera, ProjectFollowsBrownsModelAndRayUndoesIt) {
  Intrinsics camera = Intrinsics::Centred({640, 480}, 500);
  camera.distortion = {-0.3, 0.1, 0.01, -0.02, 0};
  // r^2 = 0.25, so the radial factor is 1 - 0.075 + 0.00625.
  const Eigen::Vector2d pixel = camera.Project({1, 0, 2});
  EXPECT_NEAR(pixel.x(), 319.5 + 500 * (0.5 * 0.93125 - 0.02 * 0.75), 1e-9);
  EXPECT_NEAR(pixel.y(), 239.5 + 500 * 0.01 * 0.25, 1e-9);
  EXPECT_LT(camera.Project(camera.Ray({0, 0})).norm(), 1e-6);
}

TEST(Camera, ResizingKeepsTheCentreAndTheFieldOfView) {
  EXPECT_EQ(Intrinsics::Centred({640, 480}, 500).Resized({320, 240}),
            Intrinsics::Centred({320, 240}, 250));
}

TEST(Camera, TheRobotsCameraSeesTheFloorWhereTrigonometrySays) {
  const Intrinsics camera = Intrinsics::Centred({320, 240}, 250);
  const Eigen::Isometry3d mount = BaseFromCamera(0.063, Radians(-7.2));
  const double row = 119.5 + 250 * std::tan(std::atan(0.063 / 0.42) + Radians(7.2));
  EXPECT_NEAR(FloorPointInBase(mount, camera.Ray({159.5, row}))->x(), 0.42, 1e-9);
  EXPECT_GT(FloorPointInBase(mount, camera.Ray({0, row}))->y(), 0);
  EXPECT_FALSE(FloorPointInBase(mount, camera.Ray({159.5, 150})));
}

TEST(DepthImage, DepthBeyondSixteenBitsIsInvalidAndNeverWrapped) {
  const DepthImage depth = DepthImage::Quantise(cv::Mat1f({1.0F, 13.1F, 13.2F, 80.0F}), {});
  EXPECT_THAT(std::vector<int>(depth.counts), testing::ElementsAre(5000, 65500, 0, 0));
}

TEST(CameraFile, ReadsBackExactlyWhatItWrote) {
  const TemporaryFolder folder;
  const Intrinsics camera{720, 960, 633.6, 1900.0 / 3, 359.5, 479.25, {-0.1, 0.02, 1e-4, 0, 0.3}};
  WriteCameraFile(folder / "camera.yaml", camera);
  EXPECT_EQ(ReadCameraFile(folder / "camera.yaml"), camera);
}

TEST(CameraFile, ReadsWhatOtherToolsWrite) {
  SKIP_WITHOUT(PublicData("formats"));
  const Intrinsics ros = ReadCameraFile(PublicData("formats/ros-camera-info/ost.yaml"));
  EXPECT_EQ(ros.cy_px, 207.253215);
  EXPECT_EQ(ros.distortion[3], -0.027383);
  const Intrinsics opencv = ReadCameraFile(PublicData("formats/opencv/left_intrinsics.yml"));
  EXPECT_NEAR(opencv.cx_px, 342.283, 1e-3);
  EXPECT_NEAR(opencv.distortion[4], 0.23839, 1e-5);
  const Intrinsics open3d =
      ReadCameraFile(PublicData("formats/open3d-json/camera_intrinsic_rgb_424.json"));
  EXPECT_EQ(open3d.width_px, 424);
  EXPECT_NEAR(open3d.cx_px, 204.473, 1e-3);
}

TEST(CameraFile, ReadsOpenCvXml) {
  const TemporaryFolder folder;
  const Intrinsics camera{640, 480, 500, 501, 320, 240, {-0.25, 0.5, 0, 0, 0}};
  cv::FileStorage file(folder / "camera.xml", cv::FileStorage::WRITE);
  file << "image_width" << 640 << "image_height" << 480 << "camera_matrix"
       << cv::Mat(cv::Matx33d(500, 0, 320, 0, 501, 240, 0, 0, 1)) << "distortion_coefficients"
       << cv::Mat(cv::Vec4d(-0.25, 0.5, 0, 0));
  file.release();
  EXPECT_EQ(ReadCameraFile(folder / "camera.xml"), camera);
}

TEST(CameraFile, ACalibrationOfAnotherSizeIsScaledOrRefused) {
  const Intrinsics camera = Intrinsics::Centred({640, 480}, 500);
  EXPECT_EQ(FitToImage(camera, {320, 240}, "c").fx_px, 250);
  EXPECT_THAT([&] { return FitToImage(camera, {1280, 720}, "c"); }, IsRefusedWith("another shape"));
  EXPECT_THAT([] { return FitToImage(ParseCamera("1454,1454,974,714"), {256, 192}, "c"); },
              IsRefusedWith("far from the middle"));
}

}  // namespace
}  // namespace stepbench
