#include "scenes/import/model.h"

#include "core/cache.h"
#include "core/error.h"
#include "core/os/files.h"
#include "scenes/import/blend_file.h"
#include "scenes/import/model_file.h"

namespace stepbench {
namespace {

Model ReadAnyModel(const ModelOptions& options) {
  static constexpr std::array<std::string_view, 8> kFormats = {".gltf", ".glb", ".obj", ".fbx",
                                                               ".dae",  ".ply", ".stl", ".blend"};
  const std::string format = LowerExtension(options.file);
  if (std::ranges::find(kFormats, format) == kFormats.end() || !is_regular_file(options.file)) {
    throw InputError("{} is not a kind of mesh that can be read. Set scene.mesh to a file in: {}.",
                     options.file.string(), fmt::join(kFormats, ", "));
  }
  if (file_size(options.file) > 2'000'000'000) {
    throw InputError("{} is over 2 GB, which no mesh may be. Simplify it.", options.file.string());
  }
  return format == ".blend" ? ReadBlendFile(options) : ReadModelFile(options, options.file);
}

}  // namespace

void ModelOptions::Declare(Options options) {
  options.Path("mesh", file, "A glTF, GLB, OBJ, FBX, DAE, PLY, STL or .blend file");
  options.Number("mesh_scale", scale, {0, 1e6},
                 "Metres to one of its units; 0 takes what the file declares, or else 1");
  options.Choice("mesh_up", up, {"file", "x", "y", "z", "-x", "-y", "-z"},
                 "Its axis that points up; a file that declares none has y (OBJ) or z (PLY, STL)");
  options.Flag("mesh_textures", textures, "False leaves out its textures, even missing ones");
}

std::shared_ptr<const Model> LoadModel(const ModelOptions& options) {
  static Cache<ModelOptions, Model> cache(/*capacity=*/256);
  return cache.Get(options, [&] { return ReadAnyModel(options); });
}

std::string SizeText(const Eigen::Vector3d& size_m) {
  return fmt::format("{:.4g} x {:.4g} x {:.4g} m", size_m.x(), size_m.y(), size_m.z());
}

}  // namespace stepbench
