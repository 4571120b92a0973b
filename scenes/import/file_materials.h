#pragma once

// Private to scenes/import/.

#include <map>
#include <string>

#include <assimp/scene.h>

#include "scenes/import/model.h"

namespace stepbench {

[[noreturn]] void RefuseTexture(const std::filesystem::path& model, std::string_view texture,
                                std::string_view problem);

[[nodiscard]] inline bool IsGltf(std::string_view format) {
  return format == ".gltf" || format == ".glb";
}

// How one of Assimp's meshes is coloured: by a texture, else by its vertices, else plainly.
struct Surface {
  Material material;
  const aiVector3D* uvs = nullptr;
  const aiColor4D* colours = nullptr;  // They multiply the material's colour.
  bool colours_are_srgb = false;
};

// The materials of one file. Each image is decoded once.
class FileMaterials {
 public:
  FileMaterials(const aiScene& scene, ModelOptions options, std::string format)
      : scene_(scene), options_(std::move(options)), format_(std::move(format)) {}

  [[nodiscard]] Surface SurfaceOf(const aiMesh& mesh);

 private:
  [[nodiscard]] cv::Mat3b ReadTexture(const std::string& name) const;

  const aiScene& scene_;
  ModelOptions options_;
  std::string format_;
  std::map<std::string, std::shared_ptr<const Texture>> textures_;
};

// A material has no colours at vertices, so each triangle points at one texel of a palette.
class TrianglePalette {
 public:
  void Add(const Rgb& colour);  // That of the next triangle.

  // Sets the texture coordinates of a mesh whose triangles share no vertices.
  [[nodiscard]] std::shared_ptr<const Texture> Paint(Mesh& mesh) const;

  [[nodiscard]] bool empty() const { return entries_.empty(); }

 private:
  std::map<std::array<int, 3>, int> entry_of_levels_;
  std::vector<cv::Vec3w> colours_;
  std::vector<int> entries_;  // One for each triangle.
};

}  // namespace stepbench
