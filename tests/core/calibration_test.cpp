#include <opencv2/calib3d.hpp>

#include "core/io/calibration/camera_file.h"
#include "core/os/files.h"
#include "core/units.h"
#include "tests/support.h"

namespace stepbench {
namespace {

const Intrinsics kPinholeCamera{640, 480, 400, 410, 322, 238};
constexpr std::string_view kSizeAndMatrix =
    "image_width: 640\nimage_height: 480\ncamera_matrix: [400, 0, 322, 0, 410, 238, 0, 0, 1]\n";

Intrinsics WithLens(const std::array<double, 8>& distortion, bool fisheye = false) {
  Intrinsics camera = kPinholeCamera;
  camera.distortion = distortion;
  camera.fisheye = fisheye;
  return camera;
}

Intrinsics CameraOfText(const std::string& text, bool rectified = false) {
  const TemporaryFolder folder;
  WriteFile(folder / "c", text);
  return ReadCameraFile(folder / "c", rectified);
}

std::string AfterMatrix(std::string_view lines) {
  return fmt::format("{}{}", kSizeAndMatrix, lines);
}

TEST(Lens, RationalAndFisheyeAreOpenCvsModels) {
  const cv::Matx33d k(400, 0, 322, 0, 410, 238, 0, 0, 1);
  for (const Intrinsics& camera :
       {WithLens({5.2, 3.1, 1e-4, -2e-4, 0.15, 5.5, 4.8, 0.8}),
        WithLens({-0.01, 0.04, -0.03, 0.005}, true), WithLens({}, true)}) {
    const std::vector<double> terms(camera.Coefficients().begin(), camera.Coefficients().end());
    for (const Eigen::Vector2d& pixel : {Eigen::Vector2d(0, 0), {322, 238}, {600, 300}}) {
      const Eigen::Vector3d ray = camera.Ray(pixel);
      const std::vector<cv::Point3d> points = {{ray.x(), ray.y(), 1}};
      std::vector<cv::Point2d> seen;
      if (camera.fisheye) {
        cv::fisheye::projectPoints(points, seen, cv::Vec3d(), cv::Vec3d(), k, terms);
      } else {
        cv::projectPoints(points, cv::Vec3d(), cv::Vec3d(), k, terms, seen);
      }
      EXPECT_LT(cv::norm(seen[0] - cv::Point2d(pixel.x(), pixel.y())), 1e-6);
      EXPECT_LT((camera.Project(3 * ray) - pixel).norm(), 1e-6);
    }
    const TemporaryFolder folder;
    WriteCameraFile(folder / "camera.yaml", camera);
    EXPECT_EQ(ReadCameraFile(folder / "camera.yaml"), camera);
    EXPECT_EQ(camera.Resized({320, 240}).Lens(), camera.Lens());
  }
}

TEST(Lens, PixelsBeyondTheModelGetARayOnTheirOwnSide) {
  EXPECT_NEAR(WithLens({}, true).Ray({322 + 400 * 2, 238}).x(), std::tan(Radians(89)), 1e-6);
  const Eigen::Vector3d beyond_fold = WithLens({-0.6}).Ray({0, 0});
  EXPECT_LT(beyond_fold.x(), 0);
  EXPECT_NEAR(beyond_fold.head<2>().norm(), std::sqrt(1 / 1.8), 0.1);
}

TEST(Calibration, OneLensIsTheSameUnderEveryToolsNames) {
  for (const std::string& text : std::vector<std::string>{
           AfterMatrix("distCoeffs: {rows: 4, cols: 1, data: [-0.2, 0.05, 0.001, 0]}"),
           AfterMatrix("dist: [[-0.2, 0.05, 0.001, 0, 0]]\nboard: {width: 9, height: 6}"),
           R"(height: 480
width: 640
distortion_model: "plumb_bob"
D: [-0.2, 0.05, 0.001, 0, 0]
K: [400, 0, 322, 0, 410, 238, 0, 0, 1]
roi: {x_offset: 0, height: 0, width: 0}
---
)",
           R"(cam0:
  camera_model: pinhole
  intrinsics: [400, 410, 322, 238]
  distortion_model: radtan
  distortion_coeffs: [-0.2, 0.05, 0.001, 0]
  resolution: [640, 480]
  T_cam_imu: [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]])",
           R"(Camera.type: PinHole
Camera.fx: 400
Camera.fy: 410
Camera.cx: 322
Camera.cy: 238
Camera.k1: -0.2
Camera.k2: 0.05
Camera.p1: 0.001
Camera.width: 640
Camera.height: 480)",
           R"({"width": 640, "height": 480, "fx": 400, "fy": 410, "ppx": 322, "ppy": 238,
               "model": "distortion.brown_conrady", "coeffs": [-0.2, 0.05, 0.001, 0, 0]})"}) {
    EXPECT_EQ(CameraOfText(text), WithLens({-0.2, 0.05, 0.001})) << text;
  }
}

TEST(Calibration, AFisheyeIsKnownByItsModelOrItsFlag) {
  for (const char* key : {"distortion_model: equidistant", "fisheye_model: 1", "fisheye: true",
                          "camera_model: KannalaBrandt8"}) {
    EXPECT_EQ(CameraOfText(AfterMatrix("D: [0.1, 0.02, 0.003, 0]\n") + key),
              WithLens({0.1, 0.02, 0.003}, true))
        << key;
  }
  EXPECT_FALSE(CameraOfText(AfterMatrix("fisheye_model: 0")).fisheye);
}

TEST(Calibration, RectifiedImagesTakeTheProjectionMatrix) {
  const std::string raw = AfterMatrix("d: [-0.3, 0.1, 0, 0, 0]\n");
  EXPECT_EQ(CameraOfText(raw + "p: [350, 0, 320, -21, 0, 351, 240, 0, 0, 0, 1, 0]", true),
            Intrinsics(640, 480, 350, 351, 320, 240));
  EXPECT_THAT([&] { return CameraOfText(raw, true); }, IsRefusedWith("no projection_matrix"));
}

TEST(Calibration, ARegionOfInterestMovesThePrincipalPoint) {
  EXPECT_EQ(
      CameraOfText(AfterMatrix("roi: {x_offset: 20, y_offset: 100, width: 600, height: 300}")),
      Intrinsics(600, 300, 400, 410, 302, 138));
}

TEST(Calibration, WhatMayDescribeTheLensIsNeverPassedOver) {
  for (const auto& [lines, cause] : std::vector<std::pair<std::string, std::string>>{
           {"radial_distortion: [-0.2, 0.05]", "radial_distortion"},
           {"kc: [-0.2, 0.05, 0, 0, 0]", "kc"},
           {"skew: 20", "no skew"},
           {"D: [0.1, 0, 0, 0]\nk3: 0.2", "k3"},
           {"D: [0.1, 0, 0, 0]\ndist: [0.2, 0, 0, 0]", "differ"},
           {"distortion_model: fov\nD: [0.9]", "fov"},
           {"model: inverse_brown_conrady\ncoeffs: [0.1, 0, 0, 0, 0]", "inverse_brown_conrady"},
           {"distortion_model: plumb_bob\nfisheye_model: 1", "both"},
           {"D: [0.1, 0, 0, 0, 0, 0, 0, 0, 0.01, 0, 0, 0]", "12 distortion"},
           {"D: [0.1, .nan, 0, 0]", "numbers"},
           {"cam1: {intrinsics: [390, 390, 320, 240]}", "cam1.intrinsics"}}) {
    const std::string text = AfterMatrix(lines);
    EXPECT_THAT([&] { return CameraOfText(text); }, IsRefusedWith(cause)) << lines;
  }
}

}  // namespace
}  // namespace stepbench
