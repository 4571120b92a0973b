#include "core/io/image_file.h"
#include "core/os/subprocess.h"
#include "scenes/import/image_material.h"
#include "scenes/import/model.h"
#include "tests/scenes/mesh_files.h"

namespace stepbench {
namespace {

using Eigen::Vector3d;

MATCHER_P3(HasSize, x, y, z, "") {
  *result_listener << SizeText(arg->bounds.sizes());
  return arg->bounds.sizes().isApprox(Vector3d(x, y, z), 1e-3);
}

Rgb AlbedoAt(const Model::Part& part, std::size_t vertex) {
  const cv::Mat3w& rgb = part.material.texture->rgb;
  const Eigen::Vector2f uv = part.mesh->uvs[vertex];
  const cv::Vec3f texel = rgb(cvFloor(uv.y() * rgb.rows), cvFloor(uv.x() * rgb.cols));
  return part.material.Offset() + part.material.Gain() * Rgb(texel.val) / 65535;
}

// Half-bright red above blue.
std::string TwoColourPng() {
  return EncodeImage(".png", cv::Mat3b({2, 1}, {cv::Vec3b(0, 0, 128), cv::Vec3b(255, 0, 0)}));
}

std::string TexturedObj(const std::string& name, std::string_view texture) {
  WriteTestFile(name + ".mtl", fmt::format("newmtl m\nKd 0.8 0.8 0.8\nmap_Kd {}\n", texture));
  return WriteTestFile(name + ".obj",
                       fmt::format("mtllib {}.mtl\nusemtl m\nv 0 1 0\nv 0 0 0\nv 1 0 0\n"
                                   "vt 0.5 0.75\nvt 0.5 0.25\nf 1/1 2/2 3/2\n",
                                   name));
}

TEST(Import, KeysGiveTheUnitAndTheUpAxis) {
  EXPECT_THAT(LoadModel({PyramidFile()}), HasSize(2, 1, 4));
  EXPECT_THAT(LoadModel({PyramidFile(), 0.01, "z"}), HasSize(0.02, 0.04, 0.01));
  EXPECT_EQ(LoadModel({PyramidFile()})->bounds.max().z(), 4);
  EXPECT_EQ(LoadModel({PyramidFile(), 1, "-x"})->bounds.min().z(), -2);
  EXPECT_EQ(LoadModel({PyramidFile()}), LoadModel({PyramidFile()}));
}

TEST(Import, TexturesAreUprightLinearAndFoundDespiteTheirPaths) {
  WriteTestFile("textures/flag.png", TwoColourPng());
  const Model::Part part = LoadModel({TexturedObj("flag", R"(C:\Users\me\FLAG.png)")})->parts[0];
  EXPECT_TRUE(AlbedoAt(part, 0).isApprox(Rgb(0.2159F, 0, 0), 1e-3F));
  EXPECT_TRUE(AlbedoAt(part, 1).isApprox(Rgb(0, 0, 1), 1e-3F));
}

TEST(Import, VertexColoursSurvive) {
  const std::string file = WriteTestFile(
      "colours.ply",
      "ply\nformat ascii 1.0\nelement vertex 6\nproperty float x\nproperty float y\n"
      "property float z\nproperty uchar red\nproperty uchar green\nproperty uchar blue\n"
      "element face 2\nproperty list uchar int vertex_indices\nend_header\n"
      "0 0 0 128 0 0\n1 0 0 128 0 0\n0 0 1 128 0 0\n0 1 0 0 255 0\n1 1 0 0 255 0\n0 1 1 0 255 0\n"
      "3 0 1 2\n3 3 4 5\n");
  const Model::Part part = LoadModel({file})->parts[0];
  EXPECT_TRUE(AlbedoAt(part, 0).isApprox(Rgb(0.2159F, 0, 0), 1e-3F));
  EXPECT_TRUE(AlbedoAt(part, 5).isApprox(Rgb(0, 1, 0), 1e-3F));
}

TEST(Import, WhatIsMissingIsNamed) {
  const std::string file = TexturedObj("bare", "lost.png");
  EXPECT_THAT([&] { return LoadModel({file}); }, IsRefusedWith("lost.png", "scene.mesh_textures"));
  EXPECT_FALSE(LoadModel({.file = file, .textures = false})->parts[0].material.texture);
  const std::string alone =
      WriteTestFile("alone.obj", "mtllib gone.mtl\n" + std::string(kPyramidObj));
  EXPECT_THAT([&] { return LoadModel({alone}); }, IsRefusedWith("gone.mtl"));
}

TEST(Import, EmptyAndDamagedFilesAreRefused) {
  for (const auto& [name, bytes] :
       std::map<std::string, std::string>{{"empty.stl", ""},
                                          {"words.glb", "These are not triangles."},
                                          {"lines.obj", "v 0 0 0\nv 1 0 0\nv 1 1 0\nl 1 2 3\n"},
                                          {"index.obj", "v 0 0 0\nv 1 0 0\nv 1 1 0\nf 1 2 9\n"},
                                          {"nan.obj", "v 0 0 0\nv 1 nan 0\nv 1 1 0\nf 1 2 3\n"}}) {
    const std::string file = WriteTestFile(name, bytes);
    EXPECT_THAT([&] { return LoadModel({file}); },
                IsRefusedWith(name, fmt::format("{} bytes", bytes.size()), "scene.mesh"));
  }
}

TEST(Import, AnOblongImageKeepsItsShapeAndColours) {
  const std::string file = WriteTestFile("floor.png", TwoColourPng());
  const Material material = ImageMaterial(file, 0.5);
  EXPECT_EQ(material.texture->rgb.size(), cv::Size(2, 2));
  EXPECT_EQ(material.texture->size_m, 0.5);
  EXPECT_TRUE(material.Gain().isOnes());
  EXPECT_NEAR(material.colour[0], 0.2159 / 2, 1e-3);
  EXPECT_EQ(material.texture, ImageMaterial(file, 0.5).texture);
}

TEST(Import, OneStaircaseIsTheSameInThreeFormats) {
  const auto folder = PublicData("meshes/kaykit-stairs");
  SKIP_WITHOUT(folder);
  const auto load = [&](std::string_view format) {
    return LoadModel({folder / format / fmt::format("Primitive_Stairs.{}", format)});
  };
  for (const std::string_view format : {"gltf", "obj", "fbx"}) {
    EXPECT_THAT(load(format), HasSize(4, 4, 4)) << format;
    EXPECT_LT((load(format)->bounds.min() - load("gltf")->bounds.min()).norm(), 1e-3) << format;
    EXPECT_TRUE(load(format)->parts[0].material.texture) << format;
  }
}

TEST(Import, PublicFilesAreTexturedAndInMetres) {
  const auto folder = PublicData("meshes");
  SKIP_WITHOUT(folder);
  const auto bin = folder / "aws-house/Trash_01/meshes/aws_Trash_01_visual.DAE";
  const auto rug = folder / "kaykit-furniture/gltf/rug_rectangle_A.gltf";
  for (const auto& file :
       {bin, rug, folder / "kaykit-furniture/fbx/book_set.fbx", folder / "trimesh/fuze.ply"}) {
    EXPECT_TRUE(LoadModel({file})->parts[0].material.texture) << file;
  }
  EXPECT_THAT(LoadModel({rug}), HasSize(3, 2, 0.1));
  EXPECT_THAT(LoadModel({folder / "trimesh/20mm-xyz-cube.stl", 0.001}), HasSize(0.02, 0.02, 0.02));
  // The keys replace what a file declares, and do not add to it.
  EXPECT_TRUE(LoadModel({bin, 0.01, "z"})->bounds.isApprox(LoadModel({bin})->bounds, 1e-5));
}

TEST(Import, BlenderFilesAreRead) {
  const auto file = PublicData("meshes/assimp/box.blend");
  SKIP_WITHOUT(file);
  if (!FindProgram("blender")) {
    GTEST_SKIP() << "Blender is absent.";
  }
  EXPECT_THAT(LoadModel({file}), HasSize(2, 2, 2));
}

}  // namespace
}  // namespace stepbench
