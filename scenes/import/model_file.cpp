#include "scenes/import/model_file.h"

#include <assimp/DefaultIOSystem.h>
#include <assimp/Importer.hpp>
#include <assimp/config.h>
#include <assimp/postprocess.h>

#include "core/error.h"
#include "core/os/files.h"
#include "scenes/import/file_materials.h"
#include "scenes/import/gltf_checks.h"
#include "scenes/import/gltf_pose.h"
#include "scenes/import/image_material.h"

namespace stepbench {
namespace {

[[noreturn]] void RefuseModel(const ModelOptions& options, std::string_view problem) {
  throw InputError("{} ({} bytes) {}. Export it again, or set scene.mesh to another file.",
                   options.file.string(), file_size(options.file), problem);
}

// Assimp passes in silence over an OBJ's missing material library, and so over all its textures.
class LibraryWatcher final : public Assimp::IOSystem {
 public:
  bool Exists(const char* file) const override { return files_.Exists(file); }
  [[nodiscard]] char getOsSeparator() const override { return files_.getOsSeparator(); }
  void Close(Assimp::IOStream* stream) override { files_.Close(stream); }
  bool ComparePaths(const char* one, const char* other) const override {
    return files_.ComparePaths(one, other);
  }

  Assimp::IOStream* Open(const char* file, const char* mode) override {
    Assimp::IOStream* stream = files_.Open(file, mode);
    if (LowerExtension(file) == ".mtl" && (stream != nullptr || missing.empty())) {
      missing = stream != nullptr ? "" : file;
    }
    return stream;
  }

  std::string missing;

 private:
  Assimp::DefaultIOSystem files_;
};

Eigen::Affine3d AffineOf(const aiMatrix4x4& matrix) {
  return Eigen::Affine3d(Eigen::Matrix<ai_real, 4, 4, Eigen::RowMajor>(&matrix.a1).cast<double>());
}

// What a file's coordinates mean.
struct Convention {
  double unit_m = 1;
  Eigen::Vector3d up = Eigen::Vector3d::UnitY();
  bool root_is_assimps = false;  // The root node's transform converts them, and is not the file's.
};

Convention DeclaredConvention(const aiScene& scene, std::string_view format) {
  if (format == ".dae") {
    const Eigen::Matrix3d to_y_up = AffineOf(scene.mRootNode->mTransformation).linear();
    return {to_y_up.row(1).norm(), to_y_up.row(1).normalized(), true};
  }
  if (format == ".fbx" && scene.mMetaData != nullptr) {
    float unit_cm = 1;
    int axis = 1;
    int sign = 1;
    scene.mMetaData->Get("UnitScaleFactor", unit_cm);
    scene.mMetaData->Get("UpAxis", axis);
    scene.mMetaData->Get("UpAxisSign", sign);
    return {unit_cm / 100.0, (sign < 0 ? -1 : 1) * Eigen::Vector3d::Unit(std::clamp(axis, 0, 2)),
            true};
  }
  return {.up = Eigen::Vector3d::Unit(format == ".ply" || format == ".stl" ? 2 : 1)};
}

Eigen::Affine3d ModelFromRoot(const aiScene& scene, const ModelOptions& options,
                              std::string_view format) {
  Convention convention = DeclaredConvention(scene, format);
  if (options.scale > 0) {
    convention.unit_m = options.scale;
  }
  if (options.up != "file") {
    convention.up =
        (options.up.front() == '-' ? -1 : 1) * Eigen::Vector3d::Unit(options.up.back() - 'x');
  }
  // Rounding makes quarter turns exact, so that level faces stay level.
  const Eigen::Vector3d axis = convention.up.cross(Eigen::Vector3d::UnitZ());
  const Eigen::AngleAxisd upright(std::atan2(axis.norm(), convention.up.z()),
                                  axis.isZero() ? Eigen::Vector3d::UnitX() : axis);
  const Eigen::Affine3d model_from_file(
      Eigen::Matrix3d(convention.unit_m * upright.matrix().array().round()));
  return convention.root_is_assimps ? model_from_file
                                    : model_from_file * AffineOf(scene.mRootNode->mTransformation);
}

Rgb MeanColour(const Surface& surface, const aiFace& face) {
  Rgb sum = Rgb::Zero();
  for (const unsigned vertex : std::span(face.mIndices, 3)) {
    const Rgb colour(&surface.colours[vertex].r);
    sum += surface.colours_are_srgb ? Rgb(colour.unaryExpr(&LinearFromSrgb)) : colour;
  }
  return surface.material.colour * sum / 3;
}

// A face that lies wholly on the border of its texture would be half the colour of the far side,
// which repeats there. This shift puts it on the texels that it touches.
Eigen::Vector2f ShiftOffBorder(const Surface& surface, const aiFace& face) {
  Eigen::Vector2f shift = Eigen::Vector2f::Zero();
  for (unsigned axis = 0; axis < 2 && surface.uvs != nullptr && surface.material.texture; ++axis) {
    const auto at = [&](int corner) { return surface.uvs[face.mIndices[corner]][axis]; };
    if (at(0) == at(1) && at(0) == at(2) && (at(0) == 0 || at(0) == 1)) {
      shift[axis] =
          (0.5F - at(0)) / static_cast<float>(surface.material.texture->rgb.size[1 - axis]);
    }
  }
  return shift;
}

// All the triangles that have one material.
class PartBuilder {
 public:
  void Add(const aiMesh& source, const Surface& surface, const Eigen::Affine3d& model_from_mesh) {
    constexpr std::uint32_t kUnused = ~0U;
    material_ = surface.material;
    const Eigen::Matrix3d for_normals = model_from_mesh.linear().inverse().transpose();
    const bool mirrored = model_from_mesh.linear().determinant() < 0;
    // Without normals, faces are flat. Like a face's own colour, that needs vertices of its own.
    const bool share = source.HasNormals() && surface.colours == nullptr;
    std::vector<std::uint32_t> index_of(source.mNumVertices, kUnused);
    for (const aiFace& face : std::span(source.mFaces, source.mNumFaces)) {
      if (face.mNumIndices != 3) {
        continue;
      }
      const Eigen::Vector2f shift = ShiftOffBorder(surface, face);
      auto& corners = mesh_.triangles.emplace_back();
      for (int k = 0; k < 3; ++k) {
        const unsigned vertex = face.mIndices[mirrored ? 2 - k : k];
        std::uint32_t own = kUnused;
        std::uint32_t& index = share && shift.isZero() ? index_of[vertex] : own;
        if (index == kUnused) {
          index = mesh_.positions.size();
          const aiVector3D normal = source.HasNormals() ? source.mNormals[vertex] : aiVector3D();
          const aiVector3D uv = surface.uvs != nullptr ? surface.uvs[vertex] : aiVector3D();
          mesh_.positions.emplace_back(
              (model_from_mesh * VectorOf(source.mVertices[vertex])).cast<float>());
          mesh_.normals.emplace_back((for_normals * VectorOf(normal)).normalized().cast<float>());
          mesh_.uvs.emplace_back(uv.x + shift.x(), 1 - uv.y - shift.y());
        }
        corners[k] = index;
      }
      if (surface.colours != nullptr) {
        palette_.Add(MeanColour(surface, face));
      }
    }
  }

  [[nodiscard]] Model::Part Finish() {
    MendVertices();
    if (!palette_.empty()) {
      material_.texture = palette_.Paint(mesh_);
      material_.colour = material_.texture->mean;
    }
    return {std::make_shared<const Mesh>(std::move(mesh_)), material_};
  }

 private:
  static Eigen::Vector3d VectorOf(const aiVector3D& v) { return {v.x, v.y, v.z}; }

  // Files omit normals, or give zeros for them, and some leave unmapped vertices at NaN.
  void MendVertices() {
    const std::vector<Eigen::Vector3f> given = mesh_.normals;
    mesh_.ComputeNormals();
    for (std::size_t i = 0; i < given.size(); ++i) {
      if (given[i].squaredNorm() > 0.5F) {
        mesh_.normals[i] = given[i];
      }
      if (!mesh_.uvs[i].allFinite()) {
        mesh_.uvs[i].setZero();
      }
    }
  }

  Mesh mesh_;
  Material material_;
  TrianglePalette palette_;
};

// Flattens the tree of nodes, and merges what looks alike. Parts keep the file's order.
std::vector<PartBuilder> GatherParts(const aiScene& scene, FileMaterials& materials,
                                     const Eigen::Affine3d& model_from_root) {
  using Look = std::tuple<const Texture*, bool, std::array<float, 6>>;
  std::map<Look, std::size_t> part_of_look;
  std::vector<PartBuilder> parts;
  std::vector<std::pair<const aiNode*, Eigen::Affine3d>> nodes = {
      {scene.mRootNode, model_from_root}};
  for (std::size_t next = 0; next < nodes.size(); ++next) {
    const auto [node, model_from_node] = nodes[next];
    for (const unsigned index : std::span(node->mMeshes, node->mNumMeshes)) {
      const aiMesh& mesh = *scene.mMeshes[index];
      if ((mesh.mPrimitiveTypes & aiPrimitiveType_TRIANGLE) == 0) {
        continue;
      }
      const Surface surface = materials.SurfaceOf(mesh);
      const Rgb& c = surface.material.colour;
      const Rgb& e = surface.material.emission;
      const Look look(surface.material.texture.get(), surface.colours != nullptr,
                      {c[0], c[1], c[2], e[0], e[1], e[2]});
      const std::size_t part = part_of_look.try_emplace(look, parts.size()).first->second;
      parts.resize(part_of_look.size());
      parts[part].Add(mesh, surface, model_from_node);
    }
    for (const aiNode* child : std::span(node->mChildren, node->mNumChildren)) {
      nodes.emplace_back(child, model_from_node * AffineOf(child->mTransformation));
    }
  }
  return parts;
}

// Instances count each time, so a small file can hold very many.
std::size_t CountFaces(const aiScene& scene, const aiNode& node) {
  std::size_t faces = 0;
  for (const unsigned index : std::span(node.mMeshes, node.mNumMeshes)) {
    faces += scene.mMeshes[index]->mNumFaces;
  }
  for (const aiNode* child : std::span(node.mChildren, node.mNumChildren)) {
    faces += CountFaces(scene, *child);
  }
  return faces;
}

Model AssembleModel(std::vector<PartBuilder> parts, const ModelOptions& options) {
  // Renderers number objects in 16 bits, and a world splits each part in two.
  constexpr std::size_t kMostParts = 30000;
  if (parts.size() > kMostParts) {
    RefuseModel(options, fmt::format("has {} different materials, but may have {}", parts.size(),
                                     kMostParts));
  }
  Model model;
  for (PartBuilder& builder : parts) {
    const Mesh& mesh = *model.parts.emplace_back(builder.Finish()).mesh;
    if (!std::ranges::all_of(mesh.positions, [](const auto& p) { return p.allFinite(); })) {
      RefuseModel(options, "is damaged: a vertex's position is not a number");
    }
    model.bounds.extend(mesh.Bounds());
  }
  if (model.bounds.isEmpty()) {
    RefuseModel(options, "is empty: it has no triangles");
  }
  return model;
}

}  // namespace

Model ReadModelFile(const ModelOptions& options, const std::filesystem::path& source) {
  const std::string format = LowerExtension(source);
  const bool gltf = IsGltf(format);
  if (gltf) {
    RefuseUnreadGltf(source, options.file);
  }
  Assimp::Importer importer;
  auto* watcher = new LibraryWatcher;
  importer.SetIOHandler(watcher);  // The importer owns it.
  // Otherwise a file without meshes is given a drawing of its nodes.
  importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
  const unsigned steps = aiProcess_ValidateDataStructure | aiProcess_Triangulate;
  const aiScene* scene =
      importer.ReadFile(source, gltf ? steps : steps | aiProcess_TransformUVCoords);
  if (scene == nullptr || scene->mRootNode == nullptr) {
    RefuseModel(options, fmt::format("is empty or damaged ({})", importer.GetErrorString()));
  }
  if (const std::size_t faces = CountFaces(*scene, *scene->mRootNode); faces > 20'000'000) {
    throw InputError("{} has {} triangles, but may have 20 million. Simplify it.",
                     options.file.string(), faces);
  }
  if (options.textures && !watcher->missing.empty()) {
    RefuseTexture(options.file, watcher->missing, "is missing");
  }
  if (gltf) {
    BakeGltfPose(*scene);
  }
  FileMaterials materials(*scene, options, format);
  return AssembleModel(GatherParts(*scene, materials, ModelFromRoot(*scene, options, format)),
                       options);
}

}  // namespace stepbench
