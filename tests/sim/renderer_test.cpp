#include "core/os/parallel.h"
#include "core/units.h"
#include "sim/embree/embree_renderer.h"
#include "tests/sim/simulate.h"

namespace stepbench {
namespace {

Object ObjectOf(Mesh mesh, Material material) {
  mesh.ComputeNormals();
  return {std::make_shared<const Mesh>(std::move(mesh)), std::move(material), kGround};
}

Object Floor(Material material, double cell_m = 1) {
  return ObjectOf(LevelFace({Eigen::Vector2d(-20, -20), Eigen::Vector2d(20, 20)}, 0, cell_m),
                  std::move(material));
}

const View kLowView{Intrinsics::Centred({320, 240}, 250), BaseFromCamera(0.063, Radians(-7.2))};
const View kHighView{Intrinsics::Centred({723, 961}, 633.6), BaseFromCamera(1.37, Radians(18.4))};

TEST(Renderer, FloorDepthMatchesTheClosedFormAndHasNoCracks) {
  const Scene scene{.objects = {Floor({}, 0.11)}};
  const auto renderer = MakeEmbreeRenderer(scene);
  for (const View& view : {kLowView, kHighView}) {
    const cv::Mat1f depth_m = renderer->Render(view, false).depth_m;
    const double pitch = std::asin(-view.world_from_camera(2, 2));
    for (int row = 0; row < depth_m.rows; ++row) {
      const double slope = (row - view.camera.cy_px) / view.camera.fy_px;
      const double expected_m =
          view.world_from_camera(2, 3) / (std::sin(pitch) + slope * std::cos(pitch));
      if (expected_m < 13) {
        EXPECT_LT(cv::norm(depth_m.row(row) - std::max(expected_m, 0.0), cv::NORM_INF), 1e-4)
            << "row " << row;
      }
    }
  }
}

TEST(Renderer, SunlitAndShadedFloorHaveTheRadianceThatLambertGives) {
  // A small plate, high up and out of view, shades the floor around (2, 0) and hides no sky.
  const Scene scene{.objects = {Floor({.colour = {0.2F, 0.4F, 0.6F}}),
                                ObjectOf(Box({1.8, 29.8, 40}, {2.2, 30.2, 40.01}), {})},
                    .lighting = {.horizon = Rgb::Constant(0.5F),
                                 .zenith = Rgb::Constant(0.5F),
                                 .key_position = {0, 0.6F, 0.8F, 0},
                                 .key = Rgb::Ones()}};
  const Radiance radiance = MakeEmbreeRenderer(scene)->Render(kHighView, true).radiance;
  const auto at = [&](int channel, double x_m) {
    const Eigen::Vector2d pixel = kHighView.camera.Project(kHighView.world_from_camera.inverse() *
                                                           Eigen::Vector3d(x_m, 0, 0));
    return radiance[channel](cvRound(pixel.y()), cvRound(pixel.x()));
  };
  EXPECT_NEAR(at(0, 3), 0.2 * (0.5 + 0.8), 1e-3);
  EXPECT_NEAR(at(2, 3), 0.6 * (0.5 + 0.8), 1e-3);
  EXPECT_NEAR(at(1, 2), 0.4 * 0.5, 1e-3);
}

TEST(Renderer, StripesSeenFromLowDownNeitherShimmerNorSmear) {
  // Stripes 3.1 cm apart. The error is measured against a rendering with 64 samples a pixel.
  for (const bool along_the_view : {true, false}) {
    cv::Mat3w stripes(1024, 1024);
    for (int i = 0; i < 1024; ++i) {
      (along_the_view ? stripes.row(i) : stripes.col(i)) =
          cv::Vec3w::all(30000 + 25000 * std::sin(i * kPi / 16));
    }
    const Scene scene{.objects = {Floor({std::make_shared<const Texture>(stripes, 1)})},
                      .lighting = {.horizon = Rgb::Ones(), .zenith = Rgb::Ones()}};
    const auto renderer = MakeEmbreeRenderer(scene);
    const View fine{kLowView.camera.Resized({2560, 1920}), kLowView.world_from_camera};
    cv::Mat1f converged;
    cv::resize(renderer->Render(fine, true).radiance[1], converged, {320, 240}, 0, 0,
               cv::INTER_AREA);
    const cv::Rect floor(120, 165, 80, 75);
    const cv::Mat1f drawn = renderer->Render(kLowView, true).radiance[1](floor);
    const double error = cv::norm(drawn, converged(floor)) / cv::norm(converged(floor) - 0.5);
    EXPECT_LT(error, along_the_view ? 0.06 : 0.2);
  }
}

TEST(Renderer, ColourIsAveragedAcrossAnEdgeAndDepthIsNot) {
  Object wall = ObjectOf(WallFace({1, 5}, {1, -5}, -1, 0.063, 5),
                         {.colour = Rgb::Zero(), .emission = Rgb::Ones()});
  const Scene scene{.objects = {wall}};
  View view{Intrinsics::Centred({64, 64}, 100), BaseFromCamera(0.063, 0)};
  view.camera.cy_px = 30.25;  // The top of the wall crosses row 30 three quarters of the way down.
  const Rendering rendering = MakeEmbreeRenderer(scene)->Render(view, true);
  EXPECT_FLOAT_EQ(rendering.radiance[0](30, 9), 0.25F);
  EXPECT_EQ(rendering.depth_m(30, 9), 0);
  EXPECT_NEAR(rendering.depth_m(31, 9), 1, 1e-6);
}

TEST(Photosites, NoiseIsAsEmva1288Says) {
  const cv::Mat1f grey(200, 203, 0.2F);
  const auto curve = [](double x) { return 255 * (1.055 * std::pow(x, 1 / 2.4) - 0.055); };
  cv::Scalar mean;
  cv::Scalar deviation;
  cv::meanStdDev(
      Expose({grey, grey, grey}, {}, {.full_well_e = 2000, .read_noise_e = 15}, Random(1)), mean,
      deviation);
  const double sigma = std::sqrt(0.2 * 2000 + 15 * 15) / 2000;
  EXPECT_NEAR(mean[0], curve(0.2), 0.5);
  EXPECT_NEAR(deviation[0], std::hypot((curve(0.2 + sigma) - curve(0.2 - sigma)) / 2, 0.29), 0.08);
}

}  // namespace
}  // namespace stepbench
