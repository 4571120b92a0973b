#include "core/pose.h"
#include "core/units.h"
#include "sim/embree/embree_renderer.h"
#include "tests/support.h"

namespace stepbench {
namespace {

// A striped box on a sunlit floor. Its mesh is in millimetres, and lies on its side.
Rendering RenderStripedBox(bool instanced) {
  cv::Mat3w stripes(64, 64);
  for (int row = 0; row < stripes.rows; ++row) {
    stripes.row(row) = cv::Vec3w::all(row % 16 < 8 ? 10000 : 50000);
  }
  Mesh box = Box({-100, 0, 1}, {100, 150, 201});  // Above z = 0, it has all six faces.
  for (Eigen::Vector2f& uv : box.uvs) {
    uv /= 100;
  }
  box.ComputeNormals();
  const Eigen::Affine3d world_from_box =
      Eigen::Translation3d(0.8, 0, 0) * Eigen::AngleAxisd(0.5, Eigen::Vector3d::UnitZ()) *
      Eigen::AngleAxisd(kPi / 2, Eigen::Vector3d::UnitX()) * Eigen::Scaling(0.001);
  Mesh floor = LevelFace({Eigen::Vector2d(-2, -2), Eigen::Vector2d(3, 2)}, 0, 0.05);
  floor.ComputeNormals();
  const Scene scene{
      .objects = {{std::make_shared<const Mesh>(floor)},
                  {.mesh = std::make_shared<const Mesh>(
                       instanced ? box : box.Transformed(world_from_box)),
                   .material = {std::make_shared<const Texture>(stripes, 1)},
                   .world_from_mesh = instanced ? std::optional(world_from_box) : std::nullopt}},
      .lighting = {.horizon = Rgb::Constant(0.4F),
                   .zenith = Rgb::Constant(0.8F),
                   .key_position = {-0.48F, 0.6F, 0.64F, 0},
                   .key = Rgb::Ones()}};
  return MakeEmbreeRenderer(scene)->Render(
      {Intrinsics::Centred({160, 120}, 200), BaseFromCamera(0.4, Radians(25))}, true);
}

TEST(Instancing, ASharedMeshLooksLikeOneGivenInTheWorld) {
  const Rendering shared = RenderStripedBox(true);
  const Rendering plain = RenderStripedBox(false);
  const cv::Mat box = plain.objects == 2;
  ASSERT_GT(cv::countNonZero(box), 2000);
  EXPECT_EQ(cv::countNonZero(shared.objects != plain.objects), 0);
  EXPECT_LT(cv::norm(shared.depth_m, plain.depth_m, cv::NORM_INF), 1e-5);
  const auto error = [&](const cv::Mat& mask) {
    return cv::norm(shared.radiance[1], plain.radiance[1], cv::NORM_L2 | cv::NORM_RELATIVE, mask);
  };
  EXPECT_LT(error(box), 0.06);
  EXPECT_LT(error(~box), 0.01);
}

}  // namespace
}  // namespace stepbench
