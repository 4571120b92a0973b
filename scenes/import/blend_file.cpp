#include "scenes/import/blend_file.h"

#include "core/error.h"
#include "core/os/blender.h"
#include "core/resource.h"
#include "scenes/import/file_materials.h"
#include "scenes/import/model_file.h"

namespace stepbench {

std::vector<Resource> BuiltInImportScripts();

Model ReadBlendFile(const ModelOptions& options) {
  const TemporaryFolder folder;
  const auto [name, script] = BuiltInImportScripts().front();
  try {
    RunBlender({}, script, {options.file, folder.path()});
  } catch (const SubprocessError& error) {
    throw InputError(
        "{} ({} bytes) is damaged, or too new for this Blender. Export it as glTF, and set "
        "scene.mesh to that. {}",
        options.file.string(), file_size(options.file), error.what());
  }
  if (const std::string missing = ReadFile(folder / "missing.txt");
      options.textures && !missing.empty()) {
    RefuseTexture(options.file, missing, "is missing");
  }
  ModelOptions declared = options;
  declared.scale = options.scale > 0 ? options.scale : std::stod(ReadFile(folder / "unit.txt"));
  declared.up = options.up == "file" ? "z" : options.up;
  return ReadModelFile(declared, folder / "model.glb");
}

}  // namespace stepbench
