#include "scenes/family.h"
#include "tests/scenes/mesh_files.h"

namespace stepbench {
namespace {

using Eigen::Vector3d;

Scene MeshScene(const std::string& file, std::vector<std::string> settings, int trial = 0,
                bool control = false) {
  settings.insert(settings.end(), {"family=mesh", fmt::format("mesh='{}'", file)});
  return ConfigureScene(OptionsOf(settings), 1.2).make({Random(1).Fork(trial), trial, control});
}

// A square of 20 m that rises 1 in 50 along x from z = 7, with a wall across it at x = 5.
Scene YardScene(std::vector<std::string> settings, bool control = false) {
  static const std::string file =
      WriteTestFile("yard.obj",
                    "v -10 -10 6.8\nv 10 -10 7.2\nv 10 10 7.2\nv -10 10 6.8\nf 1 2 3 4\n"
                    "v 5 -10 7\nv 5 10 7\nv 5 10 9\nv 5 -10 9\nf 5 6 7 8\n");
  settings.insert(settings.end(), {"mesh_role=world", "mesh_up=z"});
  return MeshScene(file, settings, 0, control);
}

TEST(MeshFamily, TheObstacleStandsOnTheFloorAtItsHeight) {
  const Scene scene = MeshScene(PyramidFile(), {"height_m=0.2", "variation=false"});
  const Object& object = scene.objects.back();
  const Eigen::AlignedBox3d expected(Vector3d(1.2, -0.05, 0), Vector3d(1.25, 0.05, 0.2));
  EXPECT_TRUE(object.mesh->Transformed(*object.world_from_mesh).Bounds().isApprox(expected, 1e-5));
  EXPECT_TRUE(object.is_hazard);
  EXPECT_DOUBLE_EQ(*scene.hazard.height_m, 0.2);
  EXPECT_EQ(scene.hazard.outline.size(), 5);
  EXPECT_EQ(object.mesh, MeshScene(PyramidFile(), {"height_m=0.1"}, 1).objects.back().mesh);
}

TEST(MeshFamily, ItsOwnSizeIsKeptUnlessAbsurd) {
  EXPECT_NEAR(*MeshScene(PyramidFile(), {"mesh_size=file", "mesh_scale=0.1"}).hazard.height_m, 0.4,
              1e-6);
  const auto scaled = [](const char* scale) {
    return [=] { return MeshScene(PyramidFile(), {"mesh_size=file", scale}); };
  };
  EXPECT_THAT(scaled("mesh_scale=100"), IsRefusedWith("200 x 100 x 400 m", "scene.mesh_scale"));
  EXPECT_THAT(scaled("mesh_scale=1e-4"), IsRefusedWith("0.0004 m", "scene.mesh_scale"));
}

TEST(MeshFamily, AFileIsNeededOnlyToMakeAScene) {
  const SceneGenerator generator = ConfigureScene(OptionsOf({"family=mesh"}), 1.2);
  EXPECT_THAT([&] { return generator.make({Random(1)}); }, IsRefusedWith("scene.mesh"));
}

TEST(MeshWorld, TheStepRestsOnTheModelsGround) {
  const Scene scene = YardScene({"height_m=0.05", "mesh_start_m=[4,0,0]", "mesh_heading_deg=180"});
  EXPECT_EQ(scene.objects[0].label, kGround);
  EXPECT_EQ(scene.objects[1].label, kBackdrop);
  EXPECT_NEAR(scene.objects[1].mesh->Bounds().max().z(), 9 - 7.08, 1e-5);
  const Polyline& foot = scene.hazard.footprint;
  for (const auto& [below, lip] : {std::pair(foot.front(), scene.hazard.lip.back()),
                                   std::pair(foot.back(), scene.hazard.lip.front())}) {
    EXPECT_NEAR(below.z(), -below.x() / 50, 1e-5);
    EXPECT_TRUE((lip - below).isApprox(Vector3d(0, 0, 0.05), 1e-9));
  }
}

TEST(MeshWorld, TheControlKeepsTheSlabsLookAndNotItsHeight) {
  const Scene control = YardScene({}, true);
  const Scene scene = YardScene({});
  EXPECT_EQ(control.hazard.footprint, scene.hazard.footprint);
  EXPECT_EQ(control.objects.back().label, kGround);
  EXPECT_EQ(scene.objects[2].label, kStepTop);
  EXPECT_TRUE((control.objects.back().material.colour == scene.objects[2].material.colour).all());
  EXPECT_FALSE(control.hazard.height_m);
}

TEST(MeshWorld, GroundThatIsAbsentOrBlockedIsRefused) {
  const auto from = [](const char* start) { return [=] { return YardScene({start}); }; };
  EXPECT_THAT(from("mesh_start_m=[30,0,0]"), IsRefusedWith("no ground", "-10 to 10"));
  EXPECT_THAT(from("mesh_start_m=[3,0,0]"), IsRefusedWith("x = 5.00", "blocked"));
  EXPECT_THAT(from("mesh_start_m=[0,9.5,0]"), IsRefusedWith("y = 10.0", "absent"));
}

}  // namespace
}  // namespace stepbench
