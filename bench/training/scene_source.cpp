#include "bench/training/scene_source.h"

#include "core/camera_file.h"
#include "core/error.h"
#include "core/files.h"
#include "core/image_file.h"
#include "core/sequence_file.h"
#include "detectors/common/ground_plane.h"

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

std::vector<MiningFrame> EvenlySpacedFrames(const SequenceReader& sequence, int most) {
  const int count = std::min(most, sequence.FrameCount());
  std::vector<MiningFrame> frames;
  for (int i = 0; i < count; ++i) {
    const int index = (2 * i + 1) * sequence.FrameCount() / (2 * count);
    frames.push_back({{sequence.Read(index, {.colour = true, .depth = true})},
                      sequence.calibration(),
                      sequence.zone()});
  }
  return frames;
}

MiningFrame FrameOfImages(const RealFrames& options, const std::filesystem::path& depth,
                          const std::filesystem::path& rgb) {
  const cv::Mat1w counts = ReadDepthCounts(depth);
  const Intrinsics camera = FitToImage(ParseCamera(options.camera), counts.size(), options.camera);
  Frame frame{.depth = DepthImage{counts, options.depth_scale, camera}};
  if (!rgb.empty()) {
    const cv::Mat3b bgr = ReadColourImage(rgb);
    frame.colour = {bgr, FitToImage(camera, bgr.size(), depth)};
  }
  const std::optional<Eigen::Isometry3d> mount = EstimateMount(*frame.depth);
  if (!mount) {
    throw InputError("no floor was found in {}. Check frames.depth_scale, or take the image out.",
                     depth.string());
  }
  frame.down_in_camera = -mount->linear().row(2).transpose();
  return {{frame}, {camera, *mount}};
}

}  // namespace

MiningFrame SimulatedFrame(const Suite& suite, int scene, Channels channels, bool with_truth,
                           Random& random) {
  TrialSpec spec{.experiment_index = random.Below(static_cast<int>(suite.experiments().size())),
                 .trial = scene,
                 .control = random.Chance(0.1)};
  const std::vector<Setup>& setups = suite.experiments()[spec.experiment_index].setups;
  spec.condition_index = random.Below(static_cast<int>(setups.size()));
  const std::unique_ptr<Simulation> simulation = suite.Simulate(spec);

  const std::vector<FrameFacts> frames = simulation->Truth().frames;
  const auto scored = static_cast<int>(std::ranges::count_if(frames, &FrameFacts::scored));
  const int index = simulation->FrameCount() - 1 - random.Below(scored);  // They come last.
  return {simulation->Read(index, channels, with_truth), simulation->calibration(),
          simulation->zone()};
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
