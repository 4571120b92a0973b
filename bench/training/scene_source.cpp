#include "bench/training/scene_source.h"

#include <algorithm>

#include "bench/catalogue.h"
#include "bench/recording/one_frame.h"
#include "core/io/recording/sequence_file.h"
#include "core/os/files.h"

namespace stepbench {
namespace {

// Every file under a folder but the hidden ones, in the order of their names.
std::vector<std::filesystem::path> FilesUnder(const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> files;
  if (!folder.empty()) {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
      if (entry.is_regular_file() && !entry.path().filename().string().starts_with('.')) {
        files.push_back(entry.path());
      }
    }
  }
  std::ranges::sort(files);
  return files;
}

std::vector<MiningFrame> EvenlySpacedFrames(SequenceReader sequence, int most) {
  const int count = std::min(most, sequence.FrameCount());
  std::vector<MiningFrame> frames;
  for (int i = 0; i < count; ++i) {
    const int index = (2 * i + 1) * sequence.FrameCount() / (2 * count);
    frames.push_back({{sequence.ReadFrame(index, {.colour = true, .depth = true})},
                      sequence.calibration(),
                      sequence.zone()});
  }
  return frames;
}

MiningFrame FrameOfImages(const RealFrames& options, const std::filesystem::path& depth,
                          const std::filesystem::path& rgb) {
  try {
    OneFrame frame(depth, rgb, {.camera = options.camera, .depth_scale = options.depth_scale}, {});
    return {{frame.ReadFrame(0, {})}, frame.calibration()};
  } catch (const InputError& error) {
    throw InputError(
        "{} In a recipe, set frames.depth_scale and frames.camera, or take the image out.",
        error.what());
  }
}

}  // namespace

Suite TrainingSuite(const std::string& name_or_path, std::uint64_t seed,
                    const std::filesystem::path& folder) {
  Settings seeded;
  seeded.Set({"seed", {static_cast<std::int64_t>(seed)}});
  seeded.Set({"streams", {std::string("training")}});
  return LoadSuite(name_or_path, seeded, folder);
}

Simulation DrawScene(const Suite& suite, int scene, Random& random, int least_side_px) {
  const std::vector<Setup>& setups =
      suite.experiments()[random.Below(std::ssize(suite.experiments()))].setups;
  const bool control = random.Chance(0.1);
  const Setup& setup = setups[random.Below(std::ssize(setups))];
  if (setup.recorded.floor) {
    throw InputError(
        "a recipe cannot mine scene.family = \"recording\" itself. `generate` a dataset from it, "
        "and name that as frames.dataset.");
  }
  World world = setup.world;
  const cv::Size size = world.rig.camera.Size();
  if (const int factor = std::min(size.width, size.height) / least_side_px; factor > 1) {
    world.rig.camera = world.rig.camera.Resized(size / factor);
  }
  return {world, {setup.random.Fork(scene), scene, control}};
}

MiningFrame SimulatedFrame(const Suite& suite, int scene, Channels channels, bool with_truth,
                           Random& random) {
  Simulation simulation = DrawScene(suite, scene, random);
  const auto scored =
      static_cast<int>(std::ranges::count_if(simulation.Truth().frames, &FrameFacts::scored));
  const int index = simulation.FrameCount() - 1 - random.Below(scored);  // They come last.
  return {simulation.Read(index, channels, with_truth), simulation.calibration(),
          simulation.zone()};
}

void RealFrames::Declare(Options options) {
  options.Path("dataset", dataset, "A dataset to mine in place of simulated scenes");
  options.Integer("per_sequence", per_sequence, {1, 1000}, "Frames taken from each sequence of it");
  options.Path("depth", depth, "Or a folder of 16-bit depth images, one for each scene");
  options.Path("rgb", rgb, "A folder of their colour images, in the same order by name");
  options.Text("camera", camera, "For those images: a calibration file, or fx,fy,cx,cy");
  options.Number("depth_scale", depth_scale, {0, 1e6}, "Their depth counts in a metre");
  for (const auto& [name, folder] :
       {std::pair{"dataset", dataset}, {"depth", depth}, {"rgb", rgb}}) {
    if (!folder.empty() && !std::filesystem::is_directory(folder)) {
      options.Refuse(name, "must be a folder.");
    }
  }
  if (!depth.empty() && !dataset.empty()) {
    options.Refuse("depth", "frames.dataset is set too. Keep one of them.");
  }
  if (!depth.empty() && (camera.empty() || depth_scale < 1)) {
    options.Refuse("depth", "needs frames.camera and frames.depth_scale (1000 for millimetres).");
  }
  if (!rgb.empty() && FilesUnder(rgb).size() != FilesUnder(depth).size()) {
    options.Refuse("rgb", "must hold one image for each in frames.depth.");
  }
}

SceneSource RealFrames::Scenes() const {
  if (!dataset.empty()) {
    const std::vector<std::filesystem::path> sequences = ListSequences(dataset);
    return {static_cast<int>(sequences.size()), [sequences, most = per_sequence](int scene) {
              return EvenlySpacedFrames(SequenceReader(sequences[scene]), most);
            }};
  }
  const std::vector<std::filesystem::path> depths = FilesUnder(depth);
  std::vector<std::filesystem::path> colours = FilesUnder(rgb);
  colours.resize(depths.size());
  return {static_cast<int>(depths.size()), [options = *this, depths, colours](int scene) {
            return std::vector{FrameOfImages(options, depths[scene], colours[scene])};
          }};
}

std::string RealFrames::Fingerprint() const {
  std::string text = std::filesystem::is_regular_file(camera) ? ReadFile(camera) : "";
  for (const std::filesystem::path& folder : {dataset, depth, rgb}) {
    for (const std::filesystem::path& file : FilesUnder(folder)) {
      text += fmt::format("{} {} {}\n", file.string(), std::filesystem::file_size(file),
                          std::filesystem::last_write_time(file).time_since_epoch().count());
    }
  }
  return text;
}

}  // namespace stepbench
