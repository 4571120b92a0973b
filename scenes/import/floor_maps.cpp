#include "scenes/import/floor_maps.h"

#include <map>
#include <regex>

#include <opencv2/imgproc.hpp>

#include "core/error.h"
#include "core/io/image_file.h"
#include "scenes/import/image_material.h"
#include "scenes/rough/relief.h"

namespace stepbench {
namespace {

namespace fs = std::filesystem;

// In the order of preference, where a material has several of a kind.
enum class MapKind : std::uint8_t { kColour, kNormalGl, kNormalDx, kNormal, kRough, kArm, kHeight };
using MapFiles = std::map<MapKind, fs::path>;

// "Tiles036_1K-JPG_NormalGL.jpg" and "long_white_tiles_nor_gl_1k.png": a name, a map and a size.
std::optional<std::pair<std::string, MapKind>> ParseMapName(const std::string& file) {
  constexpr std::array kWords = {"colou?r|col|diff|diffuse|albedo|base_?colou?r",
                                 "nor_gl|normal_?gl",
                                 "nor_dx|normal_?dx",
                                 "nor|nrm|normal",
                                 "rough|rgh|roughness",
                                 "arm",
                                 "disp|displacement|height"};
  static const std::regex pattern(
      fmt::format(R"((?:([^.].*?)(?:_\d+k(?:-[a-z]+)?)?[_ -])??(?:({})))"
                  R"((?:_\d+k)?\.(?:jpe?g|png|tiff?|exr|webp))",
                  fmt::join(kWords, ")|(")),
      std::regex::icase);
  std::smatch parts;
  std::regex_match(file, parts, pattern);
  for (std::size_t group = 2; group < parts.size(); ++group) {
    if (parts[group].matched) {
      return std::pair(parts[1].str(), static_cast<MapKind>(group - 2));
    }
  }
  return std::nullopt;
}

std::map<std::string, MapFiles> FindMaterials(const fs::path& folder) {
  std::map<std::string, MapFiles> materials;
  for (const fs::path& file : FloorMapFiles(folder)) {
    const auto [name, kind] = ParseMapName(file.filename()).value();
    materials[name.empty() ? file.parent_path().filename().string() : name].try_emplace(kind, file);
  }
  for (const auto& [name, maps] : materials) {
    if (!maps.contains(MapKind::kColour)) {
      throw InputError("{} has no map of colour beside it. Add {}_Color.jpg, or move it away.",
                       maps.begin()->second.string(), name);
    }
  }
  if (materials.empty()) {
    throw InputError(
        "{} holds no map of a floor. Name them as Tiles_Color.jpg, Tiles_NormalGL.jpg, "
        "Tiles_Roughness.jpg and Tiles_Displacement.jpg, or as tiles_diff_1k.jpg.",
        folder.string());
  }
  return materials;
}

// Red, green and blue, from 0 to 1 unless they are floats, with no curve, laid out as the colour's
// texture is.
std::array<cv::Mat1f, 3> ReadMap(const fs::path& file, cv::Size colour, cv::Size texture) {
  cv::Mat image = ReadImage(file);
  if (std::abs(image.size().aspectRatio() / colour.aspectRatio() - 1) > 0.02) {
    throw InputError("{} is {}x{}, but its map of colour is {}x{}. Give them the same shape.",
                     file.string(), image.cols, image.rows, colour.width, colour.height);
  }
  const double full = image.depth() == CV_8U ? 255 : image.depth() == CV_16U ? 65535 : 1;
  std::array<cv::Mat1f, 3> channels;
  for (int c = 0; c < 3; ++c) {
    cv::Mat channel;
    cv::extractChannel(image, channel, image.channels() >= 3 ? 2 - c : 0);
    channel.convertTo(channels[c], CV_32F, 1 / full);
    cv::patchNaNs(channels[c]);
    cv::resize(RepeatedToSquare(channels[c]), channels[c], texture, 0, 0, cv::INTER_AREA);
  }
  return channels;
}

// Green points up the picture for OpenGL and down it for DirectX. Where the name does not say
// which, the map does: only one of the two is the slope of a surface, which has no curl.
std::array<cv::Mat1f, 2> FallsOfNormals(const std::array<cv::Mat1f, 3>& rgb, MapKind kind) {
  const cv::Mat1f up = cv::max(rgb[2] - 0.5, 0.05);
  std::array<cv::Mat1f, 2> falls = {cv::Mat1f((rgb[0] - 0.5) / up), cv::Mat1f((rgb[1] - 0.5) / up)};
  const bool opengl = kind == MapKind::kNormal
                          ? Finish::Falls(falls[0], 1)[1].dot(Finish::Falls(falls[1], 1)[0]) < 0
                          : kind == MapKind::kNormalGl;
  falls[1] *= opengl ? -1 : 1;
  return falls;
}

Material ReadMaterial(const MapFiles& files, double side_m, double relief_m) {
  Material material = ImageMaterial(files.at(MapKind::kColour), side_m);
  if (files.size() == 1) {
    return material;
  }
  const cv::Size size = material.texture->rgb.size();
  const cv::Size colour = ReadImage(files.at(MapKind::kColour)).size();
  const auto read = [&](MapKind kind) { return ReadMap(files.at(kind), colour, size); };

  std::array<cv::Mat1f, 2> falls = {cv::Mat1f::zeros(size), cv::Mat1f::zeros(size)};
  if (files.contains(MapKind::kHeight) && relief_m > 0) {
    cv::Mat1f heights_m;
    cv::normalize(read(MapKind::kHeight)[0], heights_m, 0, relief_m, cv::NORM_MINMAX);
    heights_m -= cv::mean(heights_m)[0];
    falls = Finish::Falls(heights_m, side_m);
    const int quads = Relief::kCells * std::clamp(cvRound(side_m / 0.08), 4, 20);
    material.relief = std::make_shared<const Relief>(heights_m, side_m, quads);
  }
  if (const auto normal = files.lower_bound(MapKind::kNormalGl);
      normal->first <= MapKind::kNormal) {
    falls = FallsOfNormals(read(normal->first), normal->first);
  }
  cv::Mat1f matt = cv::Mat1f::zeros(size);
  if (files.contains(MapKind::kRough) || files.contains(MapKind::kArm)) {
    // A map's roughness is the root of the spread of slopes. A coat fades out as it nears 0.7.
    const cv::Mat1f rough =
        read(files.contains(MapKind::kRough) ? MapKind::kRough : MapKind::kArm)[1];
    matt = rough.mul(rough, 2);
    material.gloss = 1;
    material.roughness = 0.002F;
  }
  material.finish = Finish::Of(falls[0], falls[1], matt);
  return material;
}

}  // namespace

std::vector<fs::path> FloorMapFiles(const fs::path& folder) {
  std::vector<fs::path> files;
  for (fs::recursive_directory_iterator entry(folder), end; entry != end; ++entry) {
    if (entry.depth() == 2) {  // Deep enough for a folder of downloads, each with its textures/.
      entry.disable_recursion_pending();
    }
    if (entry->is_regular_file() && ParseMapName(entry->path().filename())) {
      files.push_back(entry->path());
    }
  }
  std::ranges::sort(files);
  return files;
}

void OwnFloors::Declare(Options options) {
  fs::path path;
  double side_m = 1;
  options.Path("floor_image", path,
               "Your own picture of a floor, or a folder of maps, in place of the built-in floors");
  options.Number("floor_image_m", side_m, {0.01, 100}, "The length of floor that it shows");
  if (!fs::is_directory(path)) {
    if (!path.empty()) {
      floors_.push_back(ImageMaterial(path, side_m));
      floors_.back().name = "own";
    }
    return;
  }
  const std::map<std::string, MapFiles> materials = FindMaterials(path);
  std::vector<std::string_view> names = {"each"};
  std::ranges::copy(std::views::keys(materials), std::back_inserter(names));
  std::string chosen = "each";
  options.Choice("floor_material", chosen, names,
                 "Which of that folder's; `each` takes them in turn");
  double relief_m = 0.01;
  options.Number("floor_relief_m", relief_m, {0, 0.05},
                 "From the darkest to the brightest of a map of displacement");

  static Cache<std::tuple<MapFiles, double, double>, Material> cache(/*capacity=*/64);
  for (const auto& [name, files] : materials) {
    if (chosen != "each" && chosen != name) {
      continue;
    }
    if (files.contains(MapKind::kHeight) && relief_m > 0 && (side_m < 0.25 || side_m > 4)) {
      options.Refuse("floor_image_m",
                     "a floor with displacement must show 0.25 to 4 m. Change it, or set "
                     "scene.floor_relief_m = 0.");
    }
    floors_.push_back(*cache.Get({files, side_m, relief_m},
                                 std::bind_front(ReadMaterial, files, side_m, relief_m)));
    floors_.back().name = name;
  }
}

Material OwnFloors::InPlaceOf(const Material& built_in, int trial) const {
  if (floors_.empty()) {
    return built_in;
  }
  Material own = floors_[trial % floors_.size()];
  if (own.gloss == 0) {
    own.gloss = built_in.gloss;
    own.roughness = built_in.roughness;
  }
  return own;
}

}  // namespace stepbench
