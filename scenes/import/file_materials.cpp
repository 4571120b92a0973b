#include "scenes/import/file_materials.h"

#include <bit>
#include <cmath>

#include <boost/algorithm/string/predicate.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include "core/error.h"
#include "core/os/files.h"
#include "scenes/import/image_material.h"

namespace stepbench {
namespace {

namespace fs = std::filesystem;

// Files name textures as their authors' machines did: with drive letters, backslashes, stray spaces
// and any case. Failing the path as written, this seeks its last part near the model.
std::optional<fs::path> FindTexture(std::string name, const fs::path& folder) {
  boost::trim(name);
  std::ranges::replace(name, '\\', '/');
  std::error_code ignored;
  for (const fs::path written : {name, boost::replace_all_copy(name, "%20", " ")}) {
    if (fs::is_regular_file(folder / written, ignored)) {
      return folder / written;
    }
    for (const fs::path& place : {written.parent_path(), fs::path("."), fs::path("textures"),
                                  fs::path("../textures"), fs::path("../materials/textures")}) {
      for (const fs::directory_entry& entry : fs::directory_iterator(folder / place, ignored)) {
        if (boost::iequals(entry.path().filename().string(), written.filename().string()) &&
            entry.is_regular_file()) {
          return entry.path();
        }
      }
    }
  }
  return std::nullopt;
}

// Empty if the bytes are not an image.
cv::Mat3b DecodeTexture(void* bytes, std::size_t size) {
  return size == 0 ? cv::Mat()
                   : cv::imdecode(cv::Mat(1, static_cast<int>(size), CV_8U, bytes),
                                  cv::IMREAD_COLOR | cv::IMREAD_IGNORE_ORIENTATION);
}

Rgb ColourOr(const aiMaterial& material, const char* key, unsigned type, unsigned index,
             float fallback) {
  aiColor3D colour(fallback);
  material.Get(key, type, index, colour);
  const Rgb rgb(colour.r, colour.g, colour.b);
  return rgb.allFinite() ? Rgb(rgb.max(0)) : Rgb::Constant(fallback);
}

}  // namespace

void RefuseTexture(const fs::path& model, std::string_view texture, std::string_view problem) {
  throw InputError(
      "{} needs \"{}\", which {}. Put a sound copy beside it, or set scene.mesh_textures = false "
      "to go on without textures.",
      model.string(), texture, problem);
}

Surface FileMaterials::SurfaceOf(const aiMesh& mesh) {
  const aiMaterial& source = *scene_.mMaterials[mesh.mMaterialIndex];
  // In glTF the base colour multiplies a texture or vertex colours. Elsewhere they replace it.
  const bool gltf = IsGltf(format_);
  const Rgb base = ColourOr(source, AI_MATKEY_COLOR_DIFFUSE, 0.5F).min(1);
  const Rgb factor = gltf ? base : Rgb::Ones();

  Surface surface;
  Material& material = surface.material;
  if (source.GetTextureCount(aiTextureType_EMISSIVE) == 0) {
    material.emission = ColourOr(source, AI_MATKEY_COLOR_EMISSIVE, 0);
  }
  aiString name;
  unsigned channel = 0;
  const bool textured =
      source.GetTexture(aiTextureType_DIFFUSE, 0, &name, nullptr, &channel) == AI_SUCCESS;
  if (textured && options_.textures) {
    std::shared_ptr<const Texture>& texture = textures_[name.C_Str()];
    if (!texture) {
      texture = TextureFromImage(ReadTexture(name.C_Str()), /*size_m=*/1);
    }
    material.colour = factor * texture->mean;
    surface.uvs = mesh.mTextureCoords[mesh.HasTextureCoords(channel) ? channel : 0];
    material.texture = surface.uvs != nullptr ? texture : nullptr;
  } else if (mesh.HasVertexColors(0)) {
    material.colour = factor;
    surface.colours = mesh.mColors[0];
    surface.colours_are_srgb = !gltf;
  } else if (!textured && format_ != ".stl" && format_ != ".ply") {  // Assimp makes those white.
    material.colour = base;
  }
  return surface;
}

cv::Mat3b FileMaterials::ReadTexture(const std::string& name) const {
  cv::Mat3b image;
  if (const aiTexture* embedded = scene_.GetEmbeddedTexture(name.c_str())) {
    if (embedded->mHeight == 0) {  // Then it is a whole image file, `mWidth` bytes long.
      image = DecodeTexture(embedded->pcData, embedded->mWidth);
    } else {
      const cv::Size size(static_cast<int>(embedded->mWidth), static_cast<int>(embedded->mHeight));
      cv::cvtColor(cv::Mat(size, CV_8UC4, embedded->pcData), image, cv::COLOR_BGRA2BGR);
    }
  } else if (const auto path = FindTexture(name, options_.file.parent_path())) {
    std::string bytes = ReadFile(*path);
    image = DecodeTexture(bytes.data(), bytes.size());
  } else {
    RefuseTexture(options_.file, name, "is missing");
  }
  if (image.empty()) {
    RefuseTexture(options_.file, name, "is damaged, or is not PNG, JPEG, BMP, TIFF or WebP");
  }
  return image;
}

void TrianglePalette::Add(const Rgb& colour) {
  // Levels of the square root are about even to the eye, and 128 cubed of them fit in a texture.
  const Rgb bounded = colour.allFinite() ? Rgb(colour.max(0).min(1)) : Rgb::Zero();
  const Eigen::Array3i levels = (127 * bounded.sqrt()).round().cast<int>();
  const auto [entry, is_new] = entry_of_levels_.try_emplace({levels[0], levels[1], levels[2]},
                                                            static_cast<int>(colours_.size()));
  if (is_new) {
    colours_.emplace_back(65535 * cv::Vec3f(bounded.data()));
  }
  entries_.push_back(entry->second);
}

std::shared_ptr<const Texture> TrianglePalette::Paint(Mesh& mesh) const {
  // Renderers resample a texture whose side is not a power of two, which would mix the entries.
  const auto side =
      static_cast<int>(std::bit_ceil(static_cast<unsigned>(std::ceil(std::sqrt(colours_.size())))));
  cv::Mat3w texels(side, side);
  for (int i = 0; i < side * side; ++i) {
    texels(i) = colours_[i % colours_.size()];
  }
  for (std::size_t i = 0; i < entries_.size(); ++i) {
    const Eigen::Array2i texel(entries_[i] % side, entries_[i] / side);
    for (const std::uint32_t corner : mesh.triangles[i]) {
      mesh.uvs[corner] = (texel.cast<float>() + 0.5F) / side;
    }
  }
  return std::make_shared<const Texture>(texels, /*side_m=*/1);
}

}  // namespace stepbench
