#include "core/io/image_file.h"
#include "core/io/json.h"
#include "scenes/import/model.h"
#include "tests/scenes/mesh_files.h"

namespace stepbench {
namespace {

// One textured triangle, 1 m wide and high, changed by a JSON patch of "pointer: value".
std::shared_ptr<const Model> Triangle(const Json& changes) {
  static int count = 0;
  const std::vector<float> data = {0, 0, 0, 1, 0, 0, 0, 1, 0,           // Positions.
                                   0, 0, 1, 0, 0, 1,                    // Texture coordinates.
                                   0, 0, 0, 0, 0, 0, 0, 2, 0,           // A morph target.
                                   1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0,  // Weights of joints.
                                   1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0,
                                   0, 0, 0, 1,  // A bind matrix.
                                   0, 0, 0};    // Joints, as bytes.
  WriteTestFile("t.bin", {reinterpret_cast<const char*>(data.data()), sizeof(float) * data.size()});
  WriteTestFile("t.png", EncodeImage(".png", cv::Mat3b::zeros(2, 2)));
  Json gltf = Json::parse(R"({
    "asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": 0}]}],
    "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
    "textures": [{"source": 0}], "images": [{"uri": "t.png"}],
    "buffers": [{"uri": "t.bin", "byteLength": 220}],
    "bufferViews": [{"buffer": 0, "byteLength": 220}],
    "accessors": [
      {"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"},
      {"bufferView": 0, "byteOffset": 36, "componentType": 5126, "count": 3, "type": "VEC2"},
      {"bufferView": 0, "byteOffset": 60, "componentType": 5126, "count": 3, "type": "VEC3"},
      {"bufferView": 0, "byteOffset": 96, "componentType": 5126, "count": 3, "type": "VEC4"},
      {"bufferView": 0, "byteOffset": 144, "componentType": 5126, "count": 1, "type": "MAT4"},
      {"bufferView": 0, "byteOffset": 208, "componentType": 5121, "count": 3, "type": "VEC4"}]})");
  for (const auto& [pointer, value] : changes.items()) {
    gltf[Json::json_pointer(pointer)] = value;
  }
  return LoadModel({WriteTestFile(fmt::format("t{}.gltf", ++count), gltf.dump())});
}

TEST(Gltf, ATextureTransformScalesRotatesAndShifts) {
  const auto model = Triangle(Json::parse(R"({"/extensionsUsed": ["KHR_texture_transform"],
      "/materials/0/pbrMetallicRoughness/baseColorTexture/extensions/KHR_texture_transform":
          {"scale": [0.5, 0.25], "rotation": 0.5, "offset": [0.1, 0.6]}})"));
  const std::vector<Eigen::Vector2f>& uvs = model->parts[0].mesh->uvs;
  const Eigen::Vector2f offset(0.1F, 0.6F);
  EXPECT_LT((uvs[0] - offset).norm(), 1e-5);
  EXPECT_LT((uvs[1] - offset - 0.5F * Eigen::Vector2f(std::cos(0.5F), -std::sin(0.5F))).norm(),
            1e-5);
  EXPECT_LT((uvs[2] - offset - 0.25F * Eigen::Vector2f(std::sin(0.5F), std::cos(0.5F))).norm(),
            1e-5);
}

TEST(Gltf, AFaceOnTheBorderOfItsTextureTakesNoColourFromTheFarSide) {
  const auto model = Triangle(Json::parse(R"({"/extensionsUsed": ["KHR_texture_transform"],
      "/materials/0/pbrMetallicRoughness/baseColorTexture/extensions/KHR_texture_transform":
          {"scale": [1, 0]}})"));
  for (const Eigen::Vector2f& uv : model->parts[0].mesh->uvs) {
    EXPECT_FLOAT_EQ(uv.y() * model->parts[0].material.texture->rgb.rows, 0.5F);
  }
}

TEST(Gltf, MorphWeightsAndJointsShapeTheMesh) {
  const auto morphed = Triangle(Json::parse(
      R"({"/meshes/0/primitives/0/targets": [{"POSITION": 2}], "/meshes/0/weights": [0.25]})"));
  EXPECT_NEAR(morphed->bounds.sizes().z(), 1.5, 1e-6);
  const auto skinned = Triangle(Json::parse(R"({
      "/meshes/0/primitives/0/attributes/WEIGHTS_0": 3,
      "/meshes/0/primitives/0/attributes/JOINTS_0": 5,
      "/nodes": [{"mesh": 0, "skin": 0, "scale": [9, 9, 9]}, {"scale": [1, 3, 1]}],
      "/scenes/0/nodes": [0, 1], "/skins": [{"joints": [1], "inverseBindMatrices": 4}]})"));
  EXPECT_NEAR(skinned->bounds.sizes().z(), 3, 1e-5);
}

TEST(Gltf, WhatWouldBeMisreadIsRefusedByName) {
  for (const auto& [changes, name] : std::vector<std::pair<std::string, std::string>>{
           {R"({"/extensionsRequired": ["EXT_meshopt_compression"]})", "EXT_meshopt_compression"},
           {R"({"/nodes/0/extensions/EXT_mesh_gpu_instancing": {}})", "EXT_mesh_gpu_instancing"},
           {R"({"/accessors/1/componentType": 5123})", "integers for TEXCOORD_0"},
           {R"({"/nodes/0/weights": [1]})", "morph weights"}}) {
    const Json patch = Json::parse(changes);
    EXPECT_THAT([&] { return Triangle(patch); }, IsRefusedWith(name));
  }
}

}  // namespace
}  // namespace stepbench
