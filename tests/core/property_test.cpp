#include "tests/property.h"

#include "core/config/settings.h"
#include "core/io/calibration/camera_file.h"
#include "core/io/json.h"
#include "core/io/recording/pose_file.h"
#include "core/io/table_file.h"
#include "core/os/files.h"
#include "core/packed_image.h"
#include "core/pose.h"
#include "core/units.h"

namespace stepbench {
namespace {

// Up to 100 degrees across the diagonal, with distortion that does not fold the image.
Intrinsics AnyCamera(Random& random) {
  const cv::Size size(64 + random.Below(1900), 64 + random.Below(1900));
  Intrinsics camera =
      Intrinsics::Centred(size, std::hypot(size.width, size.height) * random.Uniform(0.45, 2));
  camera.fy_px *= random.Uniform(0.98, 1.02);
  camera.cx_px += random.Spread(0.03 * size.width);
  camera.cy_px += random.Spread(0.03 * size.height);
  camera.distortion = {random.Uniform(-0.08, 0.3), random.Uniform(0, 0.1), random.Spread(0.003),
                       random.Spread(0.003), random.Uniform(0, 0.02)};
  return camera;
}

Eigen::Vector2d AnyPixel(const Intrinsics& camera, Random& random) {
  return {random.Uniform(0, camera.width_px - 1), random.Uniform(0, camera.height_px - 1)};
}

TEST(Property, AValueSurvivesTomlAndJson) {
  ForAll(2000, [](Random& random) {
    const Value value = AnyValue(random);
    const std::string line = "key = " + value.Toml();
    EXPECT_TRUE(Settings::FromToml(line, "suite.toml").all().at(0).value == value) << line;
    EXPECT_TRUE(Settings::FromArguments({line}).all().at(0).value == value) << line;
    EXPECT_TRUE(ParseJson(JsonText(Json(value))).get<Value>().data == value.data) << line;
  });
}

TEST(Property, APackedImageUnpacksToItself) {
  ForAll(200, [](Random& random) {
    cv::Mat1b whole(1 + random.Below(40), 2 + random.Below(40));
    const double change = random.Pick({0.0, 0.02, 1.0});
    int value = random.Below(256);
    for (uchar& pixel : whole) {
      value = random.Chance(change) ? random.Below(256) : value;
      pixel = value;
    }
    const cv::Mat1b image = whole.colRange(random.Below(2), whole.cols);  // Rows may lie apart.
    EXPECT_EQ(cv::norm(PackedImage::Of(image).Unpack(), image, cv::NORM_INF), 0);
  });
}

TEST(Property, ACameraSurvivesItsFile) {
  const TemporaryFolder folder;
  ForAll(100, [&](Random& random) {
    const Intrinsics camera = AnyCamera(random);
    WriteCameraFile(folder / "camera.yaml", camera);
    EXPECT_EQ(ReadCameraFile(folder / "camera.yaml"), camera);
  });
}

TEST(Property, ARayProjectsToItsPixelAtAnyDepth) {
  ForAll(2000, [](Random& random) {
    const Intrinsics camera = AnyCamera(random);
    const Eigen::Vector2d pixel = AnyPixel(camera, random);
    EXPECT_LT((camera.Project(random.Uniform(0.1, 50) * camera.Ray(pixel)) - pixel).norm(), 1e-5);
  });
}

TEST(Property, APoseSurvivesItsLine) {
  ForAll(500, [](Random& random) {
    const PlanarPose planar =
        PlanarPose{random.Spread(1000), random.Spread(1000), random.Spread(3.14)}.Quantised();
    const auto reread = [](const Eigen::Isometry3d& pose) {
      const TemporaryFolder folder;
      WriteFile(folder / "poses.txt", PoseLine(0, pose));
      return ReadPoseFile(folder / "poses.txt").track.At(0).value();
    };
    EXPECT_EQ(PlanarPose::Of(reread(planar.Isometry())).Quantised(), planar);

    const Eigen::Isometry3d pose =
        planar.Isometry() * BaseFromCamera(1, random.Spread(kPi), random.Spread(kPi));
    EXPECT_LT((reread(pose).matrix() - pose.matrix()).norm(), 1e-8);
  });
}

}  // namespace
}  // namespace stepbench
