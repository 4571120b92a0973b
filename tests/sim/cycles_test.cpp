#include <opencv2/imgproc.hpp>

#include "core/os/files.h"
#include "core/os/parallel.h"
#include "core/units.h"
#include "sim/embree/embree_renderer.h"
#include "tests/processes.h"
#include "tests/sim/simulate.h"

namespace stepbench {
namespace {

RendererFactory CyclesWith(std::vector<std::string> settings) {
  settings.emplace_back("render.engine=cycles");
  return ConfigureRenderer(OptionsOf(settings).Section("render"));
}

Scene OpenFloor(Material material, const Lighting& lighting) {
  Mesh mesh = LevelFace({Eigen::Vector2d(-20, -20), Eigen::Vector2d(20, 20)}, 0, 10);
  mesh.ComputeNormals();
  return {.objects = {{std::make_shared<const Mesh>(mesh), std::move(material), kGround}},
          .lighting = lighting};
}

const View kDownward{Intrinsics::Centred({33, 33}, 100), BaseFromCamera(1, Radians(90))};

Scene WithMeshesInTheWorld(Scene scene) {
  for (Object& object : scene.objects) {
    if (const auto world_from_mesh = std::exchange(object.world_from_mesh, std::nullopt)) {
      object.mesh = std::make_shared<const Mesh>(object.mesh->Transformed(*world_from_mesh));
    }
  }
  return scene;
}

void ExpectSameGeometry(const RendererFactory& cycles, const Scene& scene, const View& view) {
  const Rendering ours = MakeEmbreeRenderer(WithMeshesInTheWorld(scene))->Render(view, false);
  const Rendering theirs = cycles(scene)->Render(view, false);
  cv::Mat1w lowest;
  cv::Mat1w highest;
  cv::erode(ours.objects, lowest, {});
  cv::dilate(ours.objects, highest, {});
  const cv::Mat1b inner = lowest == highest;
  const auto share = [&](const cv::Mat1b& agree) { return cv::mean(agree, inner)[0] / 255; };
  ASSERT_GT(cv::countNonZero(inner & (ours.objects > 0)), inner.total() / 3);
  EXPECT_GE(share(cv::abs(ours.depth_m - theirs.depth_m) < 1e-3), 0.999);
  EXPECT_GE(share(ours.objects == theirs.objects), 0.999);
}

TEST(Cycles, AgreesWithEmbreeOnDepthAndObjects) {
  SKIP_WITHOUT_BLENDER();
  const RendererFactory cycles = CyclesWith({});
  for (const std::string preset : {"robot", "handheld"}) {
    for (const int number : {1, 2, 3}) {
      SCOPED_TRACE(fmt::format("{} trial {}", preset, number));
      const Simulation trial =
          SimulateWith({"rig.preset=" + preset, "rig.distortion_error=0"}, number);
      ExpectSameGeometry(cycles, trial.scene(), trial.ViewpointOf(trial.FrameCount() / 2).view);
    }
  }
}

TEST(Cycles, AgreesOnRoughGroundAndSmallThingsInTheField) {
  SKIP_WITHOUT_BLENDER();
  const RendererFactory cycles = CyclesWith({});
  for (const std::vector<std::string>& scene : std::vector<std::vector<std::string>>{
           {"scene.floor=cobbles", "scene.distractor=grate", "scene.light=sun", "scene.wetness=1"},
           {"scene.floor=gravel", "scene.distractor=leaves", "scene.light=night"},
           {"scene.family=obstacle", "scene.obstacle=cable", "scene.light=dusk"}}) {
    SCOPED_TRACE(scene.front());
    std::vector<std::string> settings = {"rig.preset=hobby", "rig.distortion_error=0",
                                         "scene.mix=field"};
    settings.insert(settings.end(), scene.begin(), scene.end());
    const Simulation trial = SimulateWith(settings);
    ExpectSameGeometry(cycles, trial.scene(), trial.ViewpointOf(trial.Truth().ExampleFrame()).view);
  }
}

TEST(Cycles, AgreesOnATorchAFinishAndTheSky) {
  SKIP_WITHOUT_BLENDER();
  const RendererFactory cycles = CyclesWith({"render.samples=16"});
  const auto expect_alike = [&](const Scene& scene, const View& view, double within = 0.04) {
    const Radiance ours = MakeEmbreeRenderer(scene)->Render(view, true).radiance;
    const Radiance theirs = cycles(scene)->Render(view, true).radiance;
    EXPECT_LT(cv::norm(theirs[0], ours[0], cv::NORM_L1 | cv::NORM_RELATIVE), within)
        << cv::mean(theirs[0])[0] << " against " << cv::mean(ours[0])[0];
  };
  View view{Intrinsics::Centred({64, 64}, 50), BaseFromCamera(1, Radians(60))};
  const cv::Mat1f fall(4, 4, 0.4F);
  expect_alike(OpenFloor({.finish = Finish::Of(fall, -fall, fall)},
                         {.key_position = {0.48F, 0.64F, 0.6F, 0}, .key = Rgb::Ones()}),
               view, 0.15);  // Cycles dims a tilted normal a little. A wrong sign would halve it.
  view.torches.push_back({view.world_from_camera.cast<float>(), 2});
  expect_alike(OpenFloor({}, {}), view);
  expect_alike(OpenFloor({}, SimulateWith({"scene.light=dusk"}).scene().lighting),
               {view.camera, BaseFromCamera(1, Radians(-35))});
}

TEST(Cycles, FollowsAnyIntrinsicsAndPlacesSharedMeshes) {
  SKIP_WITHOUT_BLENDER();
  const RendererFactory cycles = CyclesWith({});
  Scene scene = OpenFloor({}, {});
  Mesh box = Box({0, 0, 0}, {1, 1, 1});
  box.ComputeNormals();
  const auto shared = std::make_shared<const Mesh>(box);
  for (const double y_m : {-0.6, 0.4}) {
    scene.objects.push_back({.mesh = shared,
                             .world_from_mesh = Eigen::Translation3d(1.3, y_m, -0.01) *
                                                Eigen::AngleAxisd(y_m, Eigen::Vector3d::UnitZ()) *
                                                Eigen::Scaling(0.3)});
  }
  for (const Intrinsics& camera :
       {Intrinsics{160, 120, 150, 120, 70.2, 66.9}, Intrinsics{120, 160, 120, 150, 66.9, 70.2},
        Intrinsics{320, 240, 260, 250, 150.2, 126.9, {-0.25, 0.08, 0.002, -0.003, 0}}}) {
    SCOPED_TRACE(camera.width_px);
    ExpectSameGeometry(cycles, scene, {camera, BaseFromCamera(1, Radians(45))});
  }
}

TEST(Cycles, FloorHasTheRadianceOfTheClosedForm) {
  SKIP_WITHOUT_BLENDER();
  const RendererFactory cycles = CyclesWith({"render.samples=64"});
  const auto expect = [&](const Material& material, const Lighting& lighting, const Rgb& expected) {
    const Scene scene = OpenFloor(material, lighting);
    const Radiance radiance = cycles(scene)->Render(kDownward, true).radiance;
    for (int c = 0; c < 3; ++c) {
      EXPECT_NEAR(cv::mean(radiance[c](cv::Rect(12, 12, 9, 9)))[0], expected[c],
                  0.01 * expected[c]);
    }
  };
  const Rgb albedo(0.2F, 0.4F, 0.6F);
  const Rgb key(3, 2, 1);
  expect({.colour = albedo}, {.key_position = {0, 0.6F, 0.8F, 0}, .key = key}, albedo * key * 0.8F);
  expect({.colour = albedo}, {.key_position = {3, 0, 4, 1}, .key = key}, albedo * key * 0.8F / 25);
  // The cosine-weighted mean of z over a hemisphere is 2/3.
  expect({.colour = albedo, .emission = key / 10}, {.horizon = Rgb::Ones(), .zenith = key},
         albedo * (1 + (key - 1) * 2 / 3) + key / 10);
  // Head on, an index of 1.5 reflects 4%.
  expect({.colour = Rgb::Zero(), .gloss = 0.5F}, {.horizon = key, .zenith = key}, 0.02F * key);
}

TEST(Cycles, LaysTexturesAsEmbreeDoesThroughAnyLens) {
  SKIP_WITHOUT_BLENDER();
  cv::Mat3w texels(64, 64, cv::Vec3w::all(10000));
  texels(cv::Rect(4, 8, 36, 16)) = cv::Vec3w(60000, 30000, 2000);
  const Scene scene =
      OpenFloor({.texture = std::make_shared<const Texture>(texels, 1)}, {.key = Rgb::Ones()});
  const auto cycles = CyclesWith({})(scene);
  for (const double k1 : {0.0, 0.3}) {
    const View view{{96, 96, 80, 80, 47.5, 47.5, {k1}}, kDownward.world_from_camera};
    const Radiance ours = MakeEmbreeRenderer(scene)->Render(view, true).radiance;
    const Radiance theirs = cycles->Render(view, true).radiance;
    for (int c = 0; c < 3; ++c) {
      EXPECT_LT(cv::norm(theirs[c], ours[c], cv::NORM_L1 | cv::NORM_RELATIVE), 0.03) << k1;
    }
  }
}

TEST(Cycles, APictureDependsOnNeitherThreadsNorWhatCameBefore) {
  SKIP_WITHOUT_BLENDER();
  const RendererFactory cycles = CyclesWith({"render.samples=4"});
  const std::array trials = {SimulateWith({}, 0), SimulateWith({}, 1)};
  const auto draw = [&](Renderer& renderer, int frame) {
    View view = trials[0].ViewpointOf(frame).view;
    view.camera = view.camera.Resized({80, 60});
    return renderer.Render(view, true).radiance[1];
  };
  cv::Mat1f first;
  OnOneThread([&] { first = draw(*cycles(trials[0].scene()), 0); });
  (void)draw(*cycles(trials[1].scene()), 0);
  const auto again = cycles(trials[0].scene());
  EXPECT_GT(cv::norm(draw(*again, 1), first), 0);
  EXPECT_EQ(cv::norm(draw(*again, 0), first), 0);
}

TEST(Cycles, AMissingBlenderIsRefusedBeforeAnyWork) {
  EXPECT_THAT([] { (void)CyclesWith({"render.blender=no-such-blender"}); },
              IsRefusedWith("render.blender", "no-such-blender", "scripts/setup blender"));
}

TEST(Cycles, ACrashOrAHangIsExplainedAndLeavesNoChild) {
  const Scene scene = OpenFloor({}, {});
  for (const auto& [ending, timeout_s, words] :
       {std::tuple("kill -s KILL $$", 60, "killed by signal 9"),
        std::tuple("exit 0", 60, "exited with status 0"),
        std::tuple("wait", 1, "did not answer within 1 s")}) {
    const TemporaryFolder folder;
    const std::string fake = folder / "blender";
    WriteFile(fake, fmt::format("#!/bin/sh\nsleep 600 &\necho $$ $! >\"$0.ids\"\n"
                                "echo loading\necho out of memory >&2\n{}\n",
                                ending));
    std::filesystem::permissions(fake, std::filesystem::perms::owner_all);
    const auto renderer = CyclesWith(
        {"render.blender=" + fake, fmt::format("render.timeout_s={}", timeout_s)})(scene);
    EXPECT_THAT([&] { (void)renderer->Render(kDownward, true); },
                FailsWith(fake, words, "loading", "out of memory"));
    EXPECT_TRUE(AllEnd(fake + ".ids"));
  }
}

}  // namespace
}  // namespace stepbench
