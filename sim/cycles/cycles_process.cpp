#include "sim/cycles/cycles_process.h"

#include <bit>
#include <cstring>
#include <span>

#include "core/io/json.h"
#include "core/random.h"
#include "core/resource.h"

namespace stepbench {

std::vector<Resource> BuiltInCyclesScripts();

namespace {

Json ListOf(const auto& vector) { return std::vector<double>(vector.begin(), vector.end()); }

Json RowsOf(const Eigen::Matrix4d& matrix) {
  Json rows;
  for (const auto& row : matrix.rowwise()) {
    rows.push_back(ListOf(row));
  }
  return rows;
}

Json DescribeView(const CyclesJob& job, int threads, const std::filesystem::path& output) {
  const Intrinsics& camera = job.view.camera;
  const Json pose = RowsOf(job.view.world_from_camera.matrix());
  // With one seed for all views, the noise would stand still in the image as the camera moves.
  const int seed = Random(0).Fork(JsonText(pose)).Below(1 << 30);
  Json torches = Json::array();
  for (const Torch& torch : job.view.torches) {
    torches.push_back({{"world_from_torch", RowsOf(torch.world_from_torch.matrix().cast<double>())},
                       {"strength", torch.strength},
                       {"beam_rad", Torch::kBeamRad}});
  }
  return {{"size", {camera.width_px, camera.height_px}},
          {"pinhole", {camera.fx_px, camera.fy_px, camera.cx_px, camera.cy_px}},
          {"world_from_camera", pose},
          {"torches", torches},
          {"samples", job.samples},
          {"seed", seed},
          {"threads", threads},
          {"output", output.string()}};
}

// An uncompressed OpenEXR file ends in its rows. Each has its number, its length in bytes, and then
// one channel after another in the order of their names. OpenCV cannot read Blender's layers.
Rendering ReadPasses(const std::filesystem::path& path, cv::Size size) {
  enum Pass : std::uint8_t { kAlpha, kBlue, kGreen, kRed, kDepth, kObjectIndex, kPassCount };
  constexpr int kRowHeader = 2;
  const std::string file = ReadFile(path);
  std::filesystem::remove(path);
  cv::Mat1f rows(size.height, kRowHeader + kPassCount * size.width, 0.0F);
  const std::size_t bytes = rows.total() * sizeof(float);
  if (file.size() > bytes) {
    std::memcpy(rows.data, &file[file.size() - bytes], bytes);
  }
  if (std::bit_cast<std::uint32_t>(rows(0, 1)) != sizeof(float) * kPassCount * size.width) {
    throw SubprocessError("Blender wrote an image of an unexpected layout. Use Blender 3.4 to 5.");
  }
  const auto pass = [&](Pass index) -> cv::Mat1f {
    return rows(cv::Rect({kRowHeader + index * size.width, 0}, size)).clone();
  };
  Rendering rendering{.radiance = {pass(kRed), pass(kGreen), pass(kBlue)}, .depth_m = pass(kDepth)};
  pass(kObjectIndex).convertTo(rendering.objects, CV_16U);
  rendering.depth_m.setTo(0, rendering.objects == 0);
  return rendering;
}

}  // namespace

// Describes a scene, and writes the arrays that Blender does not have yet.
class CyclesProcess::Upload {
 public:
  explicit Upload(CyclesProcess& process) : process_(process) {}

  [[nodiscard]] Json Describe(const Scene& scene) {
    const Json forget = ForgetDeadAssets();
    Json objects = Json::array();
    for (const Object& object : scene.objects) {
      objects.push_back({{"parts", DescribeParts(object)}, {"material", DescribeMaterial(object)}});
    }
    const Lighting& lighting = scene.lighting;
    const Json skyscape = Describe(lighting.skyscape);
    return {{"forget", forget},
            {"textures", textures_},
            {"meshes", meshes_},
            {"objects", objects},
            {"lighting",
             {{"horizon", ListOf(lighting.horizon)},
              {"zenith", ListOf(lighting.zenith)},
              {"key_position", ListOf(lighting.key_position)},
              {"key", ListOf(lighting.key)},
              {"skyscape", skyscape}}}};
  }

 private:
  [[nodiscard]] Json DescribeParts(const Object& object) {
    Json parts = Json::array();
    const auto add = [&](const std::shared_ptr<const Mesh>& mesh, const Eigen::Affine3d& placed) {
      parts.push_back({{"mesh", NameOf(mesh)}, {"world_from_mesh", RowsOf(placed.matrix())}});
    };
    for (const ReliefPatch& patch : object.patches) {
      add(patch.mesh, patch.world_from_mesh);
    }
    if (object.patches.empty()) {
      add(object.mesh, object.world_from_mesh.value_or(Eigen::Affine3d::Identity()));
    }
    return parts;
  }

  [[nodiscard]] Json DescribeMaterial(const Object& object) {
    const Material& material = object.material;
    Json json = {{"texture", NameOf(material.texture)},
                 {"offset", ListOf(material.Offset())},
                 {"gain", ListOf(material.Gain())},
                 {"emission", ListOf(material.emission)},
                 {"gloss", material.gloss},
                 {"roughness", material.roughness}};
    if (material.finish) {
      const auto [along_u, along_v] = object.mesh->TextureAxes();
      json["finish"] = {{"texture", NameOf(material.finish)},
                        {"axes", {ListOf(along_u), ListOf(along_v)}},
                        {"steepest", Finish::kSteepest},
                        {"matt", material.matt},
                        {"matt_roughness", Finish::kMattRoughness}};
    }
    return json;
  }

  [[nodiscard]] Json Describe(const Skyscape& skyscape) {
    return {{"to_sun", ListOf(skyscape.to_sun)},
            {"aureole", ListOf(skyscape.aureole)},
            {"aureole_rad", skyscape.aureole_rad},
            {"clouds", NameOf(skyscape.clouds)},
            {"cover", skyscape.cover},
            {"cloud", ListOf(skyscape.cloud)},
            {"scale", Skyscape::kScale},
            {"dome", Skyscape::kDome},
            {"edge", Skyscape::kEdge}};
  }

  // This comes first, because a new asset may have the address of a dead one.
  [[nodiscard]] Json ForgetDeadAssets() {
    Json names = Json::array();
    std::erase_if(process_.assets_, [&](const auto& entry) {
      const bool dead = entry.second.source.expired();
      if (dead) {
        names.push_back(entry.second.name);
      }
      return dead;
    });
    return names;
  }

  template <typename T>
  [[nodiscard]] std::string NameOf(const std::shared_ptr<const T>& source) {
    if (!source) {
      return "";
    }
    Asset& asset = process_.assets_[source.get()];
    if (asset.name.empty()) {
      asset = {source, fmt::format("asset-{}", process_.assets_sent_++)};
      Add(asset.name, *source);
    }
    return asset.name;
  }

  void Add(const std::string& name, const Mesh& mesh) {
    meshes_.push_back({{"name", name},
                       {"positions", WriteArray(std::span(mesh.positions))},
                       {"normals", WriteArray(std::span(mesh.normals))},
                       {"uvs", WriteArray(std::span(mesh.uvs))},
                       {"triangles", WriteArray(std::span(mesh.triangles))}});
  }

  void Add(const std::string& name, const Texture& texture) {
    const cv::Mat3w rgb = texture.rgb.isContinuous() ? texture.rgb : texture.rgb.clone();
    textures_.push_back({{"name", name},
                         {"size", {rgb.cols, rgb.rows}},
                         {"rgb", WriteArray(std::span(rgb[0], rgb.total()))}});
  }

  template <typename T>
  [[nodiscard]] std::string WriteArray(std::span<const T> values) {
    std::string path = process_.blender_.folder() / fmt::format("{}.raw", arrays_++);
    WriteFile(path, {reinterpret_cast<const char*>(values.data()), values.size_bytes()});
    return path;
  }

  CyclesProcess& process_;
  Json textures_ = Json::array();
  Json meshes_ = Json::array();
  int arrays_ = 0;
};

CyclesProcess::CyclesProcess(const BlenderOptions& options)
    : blender_(options, BuiltInCyclesScripts().front().bytes) {}

Rendering CyclesProcess::Render(const CyclesJob& job, int threads) {
  const std::filesystem::path output = blender_.folder() / "passes.exr";
  Json request = {{"view", DescribeView(job, threads, output)}};
  if (std::exchange(scene_id_, job.scene_id) != job.scene_id) {
    request["scene"] = Upload(*this).Describe(job.scene);
  }
  blender_.Await(JsonText(request) + '\n');
  return ReadPasses(output, job.view.camera.Size());
}

}  // namespace stepbench
