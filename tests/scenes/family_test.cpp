#include "scenes/family.h"

#include <ranges>
#include <set>

#include "scenes/ground.h"
#include "tests/scenes/mesh_files.h"

namespace stepbench {
namespace {

Scene MakeScene(std::string_view family, double height_m, int trial, bool control) {
  // Only the mesh family reads the file.
  const Options options = OptionsOf(
      {fmt::format("family={}", family), fmt::format("height_m={}", height_m),
       fmt::format("mesh='{}'", PyramidFile()), trial % 2 == 0 ? "mix=clean" : "mix=field"});
  return ConfigureScene(options, 1.2).make({Random(1).Fork(trial), trial, control});
}

bool SameLook(const Object& a, const Object& b) {
  return a.mesh->positions == b.mesh->positions && a.mesh->uvs == b.mesh->uvs &&
         a.material.texture == b.material.texture && (a.material.colour == b.material.colour).all();
}

// What every family promises.
class FamilyContract : public testing::TestWithParam<SceneFamily> {};

TEST_P(FamilyContract, TheControlIsTheSameAtEveryHeightAndHasNoHazard) {
  for (int trial = 0; trial < 16; ++trial) {
    const Scene low = MakeScene(GetParam().name, 0.02, trial, true);
    const Scene high = MakeScene(GetParam().name, 0.2, trial, true);
    EXPECT_TRUE(std::ranges::equal(low.objects, high.objects, SameLook)) << "trial " << trial;
    EXPECT_TRUE(std::ranges::none_of(low.objects, &Object::is_hazard));
    EXPECT_FALSE(low.hazard.height_m);
  }
}

TEST_P(FamilyContract, TrialsArePairedWithTheirControls) {
  for (int trial = 0; trial < 16; ++trial) {
    const Scene control = MakeScene(GetParam().name, 0.1, trial, true);
    const Scene scene = MakeScene(GetParam().name, 0.1, trial, false);
    EXPECT_EQ(scene.hazard.footprint, control.hazard.footprint);
    EXPECT_TRUE(SameLook(scene.objects.front(), control.objects.front()));
    EXPECT_TRUE(
        std::ranges::equal(control.drawn, scene.drawn | std::views::take(control.drawn.size())));
    EXPECT_TRUE((scene.lighting.key == control.lighting.key).all());
    EXPECT_EQ(scene.lighting.key_position, control.lighting.key_position);
  }
}

TEST_P(FamilyContract, MeshesAreWhole) {
  for (int trial = 0; trial < 16; ++trial) {
    for (const Object& object : MakeScene(GetParam().name, 0.002, trial, false).objects) {
      const Mesh& mesh = *object.mesh;
      ASSERT_EQ(mesh.normals.size(), mesh.positions.size());
      ASSERT_EQ(mesh.uvs.size(), mesh.positions.size());
      ASSERT_LT(std::ranges::max(std::views::join(mesh.triangles)), mesh.positions.size());
      ASSERT_TRUE(
          std::ranges::all_of(mesh.normals, [](const auto& n) { return n.isUnitary(1e-3F); }));
    }
  }
}

INSTANTIATE_TEST_SUITE_P(All, FamilyContract,
                         testing::ValuesIn(SceneFamilies().begin(), SceneFamilies().end()),
                         NameOfEntry());

TEST(Field, DrawsEveryPlaceLightFloorAndLookAlikeWhereACleanMixDrawsNone) {
  const auto drawn_by = [](const char* mix) {
    const SceneGenerator scenes = ConfigureScene(OptionsOf({mix}), 2);
    std::set<std::string> drawn;
    for (int trial = 0; trial < 150; ++trial) {
      for (const auto& [key, value] : scenes.make({Random(1).Fork(trial), trial}).drawn) {
        drawn.insert(value.Number() > 0 ? key : value.Text());
      }
    }
    return drawn;
  };
  const std::set<std::string> field = drawn_by("mix=field");
  const std::set<std::string> clean = drawn_by("mix=clean");
  for (const char* name :
       {"park", "corridor", "sun", "dusk", "night", "wetness", "gloss", "relief_m", "gravel",
        "grass", "cobbles", "tactile", "puddle", "leaves", "grate", "fence"}) {
    EXPECT_TRUE(field.contains(name)) << name;
    EXPECT_FALSE(clean.contains(name)) << name;
  }
}

TEST(StepFamily, TheLipIsExactlyTheHeightAboveTheFoot) {
  const Hazard hazard = MakeScene("step-up", 0.037, 3, false).hazard;
  ASSERT_EQ(hazard.lip.size(), hazard.footprint.size());
  for (std::size_t i = 0; i < hazard.lip.size(); ++i) {
    EXPECT_TRUE((hazard.lip[i] - hazard.footprint[i]).isApprox(Eigen::Vector3d(0, 0, 0.037), 1e-9));
  }
  EXPECT_EQ(MakeScene("step-down", 0.037, 3, false).hazard.height_m, -0.037);
}

TEST(Shapes, ATubeKeepsItsRadiusAlongAWindingPath) {
  Polyline path;
  for (const double t : EvenLines(0, 30, 0.1)) {
    path.emplace_back(std::cos(t), std::sin(t), 0.1 * t);
  }
  const Mesh tube = Tube(path, 0.01, 8);
  for (std::size_t i = 0; i < tube.positions.size(); ++i) {
    ASSERT_NEAR((tube.positions[i].cast<double>() - path[i / 9]).norm(), 0.01, 1e-6);
  }
}

TEST(Floors, LookChangesAtTheEdgeInAtLeastHalfOfAnyFirstTrials) {
  int changes = 0;
  for (int trial = 0; trial < 40; ++trial) {
    const Floors floors = ChooseFloors(Site({}, {Random(5).Fork(trial), trial, true}));
    changes += floors.stripe_m > 0 || (floors.near.colour != floors.far.colour).any() ? 1 : 0;
    EXPECT_GE(2 * changes, trial + 1);
  }
  EXPECT_LT(changes, 40);
}

}  // namespace
}  // namespace stepbench
