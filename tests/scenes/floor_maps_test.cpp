#include "scenes/import/floor_maps.h"

#include <set>

#include "core/io/image_file.h"
#include "core/os/files.h"
#include "core/units.h"
#include "scenes/rough/relief.h"
#include "tests/support.h"

namespace stepbench {
namespace {

Material OwnFloor(const std::filesystem::path& folder, std::vector<std::string> settings = {},
                  int trial = 0) {
  settings.push_back("floor_image=" + folder.string());
  OwnFloors floors;
  floors.Declare(OptionsOf(settings));
  return floors.InPlaceOf({}, trial);
}

// Hills, as a map of heights and as one of normals whose green points up the picture or down it.
struct Hills {
  explicit Hills(int green_up) {
    for (int row = 0; row < 64; ++row) {
      for (int col = 0; col < 64; ++col) {
        const double u = 2 * kPi * col / 64;
        const double v = 2 * kPi * row / 64;
        heights(row, col) = cvRound(32767 * (1 + std::sin(u) * std::sin(v)));
        const Eigen::Vector3d n =
            127.5 * (Eigen::Vector3d(-0.3 * std::cos(u) * std::sin(v),
                                     green_up * 0.3 * std::sin(u) * std::cos(v), 1)
                         .normalized()
                         .array() +
                     1);
        normals(row, col) = cv::Vec3d(n.z(), n.y(), n.x());
      }
    }
  }
  cv::Mat1w heights = cv::Mat1w(64, 64);
  cv::Mat3b normals = cv::Mat3b(64, 64);
};

const cv::Mat3b kPlainColour(64, 64, cv::Vec3b(50, 100, 150));

TEST(FloorMaps, NormalsOfEitherConventionAgreeWithTheDisplacement) {
  const auto falls = [](const std::string& name, const cv::Mat& map) {
    const TemporaryFolder folder;
    WriteImage(folder / "Hills_1K-PNG_Color.png", kPlainColour);
    WriteImage(folder / name, map);
    // A height of 2 x 0.3 / 2 pi metres in a metre gives those slopes.
    cv::Mat3f finish =
        OwnFloor(folder.path(), {"floor_relief_m=0.04775", "floor_image_m=0.5"}).finish->rgb;
    return finish;
  };
  const cv::Mat3f expected = falls("Hills_1K-PNG_Displacement.png", Hills(1).heights);
  for (const auto& [kind, green_up] :
       {std::pair("NormalGL", 1), {"NormalDX", -1}, {"Normal", 1}, {"Normal", -1}}) {
    EXPECT_LT(cv::norm(falls(fmt::format("Hills_1K-PNG_{}.png", kind), Hills(green_up).normals),
                       expected, cv::NORM_INF),
              300)
        << kind << green_up;
  }
}

TEST(FloorMaps, DisplacementIsGeometryAboutItsMeanAndRoughnessIsACoat) {
  const TemporaryFolder folder;
  WriteImage(folder / "textures/my_hills_diff_2k.jpg", kPlainColour);
  WriteImage(folder / "textures/my_hills_disp_2k.png", Hills(1).heights);
  WriteImage(folder / "textures/my_hills_rough_2k.png", cv::Mat1b(32, 32, 51));
  WriteImage(folder / "textures/my_hills_ao_2k.png", kPlainColour);
  WriteFile(folder / "textures/._my_hills_diff_2k.jpg", "what a Mac leaves");
  const Material floor = OwnFloor(folder.path(), {"floor_relief_m=0.02"});
  EXPECT_EQ(floor.name, "my_hills");
  EXPECT_NEAR(floor.relief->high_m(), 0.01, 2e-4);
  EXPECT_NEAR(floor.relief->low_m(), -0.01, 2e-4);
  EXPECT_EQ(floor.gloss, 1);
  EXPECT_NEAR(floor.finish->mean[2], 0.08, 1e-3);
  EXPECT_GT(floor.colour[0], 5 * floor.colour[2]);
}

TEST(FloorMaps, FloatsAreLinearAndNamelessMapsGoByTheirFolders) {
  const TemporaryFolder folder;
  cv::Mat1f heights;
  Hills(1).heights.convertTo(heights, CV_32F, 2.0 / 65535, 4);
  WriteImage(folder / "hills/color.exr", cv::Mat3f(64, 64, cv::Vec3f::all(0.2F)));
  WriteImage(folder / "hills/height.exr", heights);
  WriteImage(folder / "plain/color.png", kPlainColour);
  const Material hills = OwnFloor(folder.path());
  EXPECT_NEAR(hills.colour[1], 0.2, 1e-3);
  EXPECT_NEAR(hills.relief->high_m(), 0.005, 2e-4);
  EXPECT_EQ(OwnFloor(folder.path(), {}, 1).name, "plain");
}

TEST(FloorMaps, WhatMakesNoFloorIsRefusedByName) {
  const TemporaryFolder folder;
  const auto load = [&] { (void)OwnFloor(folder.path()); };
  EXPECT_THAT(load, IsRefusedWith("no map", "Tiles_Color.jpg"));
  WriteImage(folder / "Oak_Roughness.png", cv::Mat1b(16, 64, 51));
  EXPECT_THAT(load, IsRefusedWith("Oak_Roughness.png", "Oak_Color.jpg"));
  WriteImage(folder / "Oak_Color.png", kPlainColour);
  EXPECT_THAT(load, IsRefusedWith("Oak_Roughness.png", "64x16", "64x64"));
}

TEST(FloorMaps, TrialsTakeRealDownloadsInTurn) {
  SKIP_WITHOUT(PublicData("materials"));
  std::set<std::string> names;
  for (int trial = 0; trial < 4; ++trial) {
    const Material floor = OwnFloor(PublicData("materials"), {}, trial);
    EXPECT_TRUE(floor.finish && floor.gloss == 1);
    names.insert(floor.name);
  }
  EXPECT_THAT(names, testing::ElementsAre("Marble006", "Tiles036", "WoodFloor043",
                                          "floor_long_white_tiles"));
  EXPECT_EQ(OwnFloor(PublicData("materials"), {"floor_material=Tiles036"}).name, "Tiles036");
}

}  // namespace
}  // namespace stepbench
