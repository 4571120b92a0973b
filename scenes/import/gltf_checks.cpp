#include "scenes/import/gltf_checks.h"

#include <cstring>
#include <set>

#include "core/io/json.h"

namespace stepbench {
namespace {

// A GLB has a header of 12 bytes, then the length and the type of its first chunk, which is JSON.
std::string_view JsonOfGltf(std::string_view bytes) {
  if (!bytes.starts_with("glTF") || bytes.size() < 20) {
    return bytes;
  }
  std::uint32_t length = 0;
  std::memcpy(&length, &bytes[12], sizeof(length));
  return bytes.substr(20, length);
}

// Those that Assimp reads, and those for what is never imported: gloss, lights and animation.
bool MayBeRequired(const std::string& extension) {
  return extension.starts_with("KHR_materials_") ||
         std::set<std::string>{"KHR_texture_transform", "KHR_draco_mesh_compression",
                               "KHR_lights_punctual", "KHR_animation_pointer"}
             .contains(extension);
}

std::string UnreadExtension(const Json& gltf) {
  for (const Json& extension : gltf.value("extensionsRequired", Json::array())) {
    if (!MayBeRequired(extension)) {
      return fmt::format("the extension {}", extension.get<std::string>());
    }
  }
  // A file may call these optional, though it is another model without them.
  for (const Json& node : gltf.value("nodes", Json::array())) {
    const Json extensions = node.value("extensions", Json::object());
    if (extensions.contains("EXT_mesh_gpu_instancing")) {
      return "the extension EXT_mesh_gpu_instancing";
    }
    if (!extensions.value("/KHR_node_visibility/visible"_json_pointer, true)) {
      return "the extension KHR_node_visibility";
    }
  }
  return "";
}

std::string UnreadAttribute(const Json& gltf) {
  constexpr int kFloat = 5126;
  for (const Json& mesh : gltf.value("meshes", Json::array())) {
    for (const Json& primitive : mesh.at("primitives")) {
      for (const std::string name :
           {"POSITION", "NORMAL", "TEXCOORD_0", "TEXCOORD_1", "WEIGHTS_0"}) {
        const Json index = primitive.at("attributes").value(name, Json());
        if (!index.is_null() &&
            gltf.at("accessors").at(index.get<std::size_t>()).at("componentType") != kFloat) {
          return fmt::format("integers for {}, as KHR_mesh_quantization does", name);
        }
      }
    }
  }
  return "";
}

std::string UnreadOverride(const Json& gltf) {
  for (const Json& node : gltf.value("nodes", Json::array())) {
    if (node.contains("weights") &&
        node.at("weights") !=
            gltf.at("meshes")
                .at(node.at("mesh").get<std::size_t>())
                .value("weights", Json(std::vector(node.at("weights").size(), 0)))) {
      return "morph weights of a node's own";
    }
  }
  for (const Json& material : gltf.value("materials", Json::array())) {
    const Json texture =
        material.value("/pbrMetallicRoughness/baseColorTexture"_json_pointer, Json::object());
    const int set = texture.value("texCoord", 0);
    if (texture.value("/extensions/KHR_texture_transform/texCoord"_json_pointer, set) != set) {
      return "a texCoord inside KHR_texture_transform";
    }
  }
  return "";
}

}  // namespace

void RefuseUnreadGltf(const std::filesystem::path& source, const std::filesystem::path& shown) {
  try {
    const Json gltf = ParseJson(JsonOfGltf(ReadFile(source)));
    for (const auto find : {UnreadExtension, UnreadAttribute, UnreadOverride}) {
      if (const std::string unread = find(gltf); !unread.empty()) {
        throw InputError(
            "{} uses {}, which cannot be read. Export it again without that, or import it into "
            "Blender and save it as .blend.",
            shown.string(), unread);
      }
    }
  } catch (const Json::exception& error) {
    throw InputError(
        "{} ({} bytes) is empty or damaged ({}). Export it again, or set scene.mesh to another "
        "file.",
        shown.string(), file_size(shown), error.what());
  }
}

}  // namespace stepbench
