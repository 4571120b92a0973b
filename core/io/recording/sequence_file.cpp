#include "core/io/recording/sequence_file.h"

#include "core/io/calibration/camera_file.h"
#include "core/io/image_file.h"
#include "core/io/json.h"
#include "core/io/recording/image_list.h"
#include "core/io/recording/pose_file.h"
#include "core/io/table_file.h"
#include "core/random.h"

namespace stepbench {
namespace {

constexpr int kSequenceFormat = 1;
using MatrixByRows = Eigen::Matrix<double, 4, 4, Eigen::RowMajor>;

}  // namespace

SequenceWriter::SequenceWriter(std::filesystem::path folder, Calibration calibration, Zone zone)
    : folder_(std::move(folder)), calibration_(std::move(calibration)), zone_(zone) {}

void SequenceWriter::Add(const Frame& frame) {
  const std::string name = FrameFileName(count_++);
  WriteImage(folder_ / "rgb" / name, frame.colour->bgr);
  WriteImage(folder_ / "depth" / name, frame.depth->counts);
  counts_per_m_ = frame.depth->counts_per_m;
  colour_list_ += fmt::format("{:.6f} rgb/{}\n", frame.time_s, name);
  depth_list_ += fmt::format("{:.6f} depth/{}\n", frame.time_s, name);
  odometry_ += PoseLine(frame.time_s, frame.odom_from_base.Isometry());
  gravity_ += fmt::format("{:.6f} {}\n", frame.time_s, fmt::join(frame.down_in_camera, " "));
}

void SequenceWriter::Finish() const {
  WriteFile(folder_ / "rgb.txt", colour_list_);
  WriteFile(folder_ / "depth.txt", depth_list_);
  WriteFile(folder_ / "odometry.txt", odometry_);
  WriteFile(folder_ / "gravity.txt", gravity_);
  WriteCameraFile(folder_ / "camera.yaml", calibration_.camera);
  std::array<double, 16> mount = {};
  MatrixByRows::Map(mount.data()) = calibration_.base_from_camera.matrix();
  WriteJson(folder_ / "sequence.json", {{"format", kSequenceFormat},
                                        {"depth_scale", counts_per_m_},
                                        {"base_from_camera", mount},
                                        {"range_m", zone_.range_m},
                                        {"region", zone_.region}});
}

SequenceReader::SequenceReader(const std::filesystem::path& folder) {
  const std::filesystem::path description = folder / "sequence.json";
  ReadJson(description, [&](const Json& json) {
    CheckFormat(json, kSequenceFormat, description);
    counts_per_m_ = json.at("depth_scale");
    const std::array<double, 16> mount = json.at("base_from_camera");
    calibration_.base_from_camera.matrix() = MatrixByRows::Map(mount.data());
    zone_ = {.range_m = json.at("range_m"), .region = json.at("region")};
  });
  calibration_.camera = ReadCameraFile(folder / "camera.yaml");

  const ImageList colour = ReadImageList(folder / "rgb.txt");
  const ImageList depth = ReadImageList(folder / "depth.txt");
  const PoseTrack odometry = ReadPoseFile(folder / "odometry.txt").track;
  const GravityTrack gravity = ReadGravityFile(folder / "gravity.txt");
  const Partners partners = PartnersByTime(colour, depth, kMaxTimeDifferenceS);
  int count = static_cast<int>(std::max(colour.size(), depth.size()));
  for (std::size_t i = 0; i < colour.size(); ++i) {
    const auto& [time_s, path] = colour[i];
    const int number = FrameNumber(path).value_or(i);
    count = std::max(count, number + 1);
    const std::optional<Eigen::Isometry3d> pose = odometry.At(time_s);
    const std::optional<Eigen::Vector3d> down = gravity.At(time_s);
    if (const std::optional<std::size_t> partner = partners[i]; partner && pose && down) {
      entries_.push_back({{.time_s = time_s,
                           .odom_from_base = PlanarPose::Of(*pose).Quantised(),
                           .down_in_camera = *down},
                          path,
                          depth[*partner].path,
                          number});
    }
  }
  if (entries_.empty()) {
    throw InputError("the lists in {} have no time in common. Generate the dataset again.",
                     folder.string());
  }
  left_out_ = count - FrameCount();
}

Frame SequenceReader::ReadFrame(int index, Channels channels) {
  const Entry& entry = entries_[index];
  const Intrinsics& camera = calibration_.camera;
  Frame frame = entry.without_images;
  if (channels.colour) {
    frame.colour = {ReadColourImage(entry.colour), camera};
    RequireImageSize(frame.colour->bgr, camera.Size(), entry.colour);
  }
  if (channels.depth) {
    frame.depth = {ReadDepthCounts(entry.depth), counts_per_m_, camera};
    RequireImageSize(frame.depth->counts, camera.Size(), entry.depth);
  }
  return frame;
}

std::string SequenceReader::Fingerprint() const {
  const Entry& last = entries_.back();
  return fmt::format("{:016x}",
                     Random(0).Fork(ReadFile(last.colour)).Fork(ReadFile(last.depth)).Bits());
}

bool IsDataset(const std::filesystem::path& path, bool described_as_recording) {
  std::error_code unreadable;
  const auto is_sequence = [&](const std::filesystem::path& folder) {
    return std::filesystem::exists(folder / "sequence.json", unreadable);
  };
  if (is_sequence(path)) {
    return !described_as_recording;
  }
  const bool dataset =
      std::ranges::any_of(std::filesystem::directory_iterator(path, unreadable), is_sequence);
  if (dataset && described_as_recording) {
    throw InputError(
        "{} is a generated dataset, which states its own camera, times and truth. Leave out the "
        "options of a recording, or name one of its sequences.",
        path.string());
  }
  return dataset;
}

std::vector<std::filesystem::path> ListSequences(const std::filesystem::path& dataset) {
  namespace fs = std::filesystem;
  if (fs::exists(dataset / "sequence.json")) {
    return {fs::canonical(dataset)};
  }
  std::vector<fs::path> folders;
  std::error_code missing;
  for (const fs::path& folder : fs::directory_iterator(dataset, missing)) {
    if (fs::is_directory(folder / "rgb") || fs::exists(folder / "sequence.json")) {
      folders.push_back(folder);
    }
  }
  if (folders.empty()) {
    throw InputError("{} holds no sequences. Give a folder that `stepbench generate` wrote.",
                     dataset.string());
  }
  std::ranges::sort(folders);
  return folders;
}

std::optional<double> GeneratedDepthScale(const std::filesystem::path& folder) {
  const std::filesystem::path description = folder / "sequence.json";
  if (!std::filesystem::exists(description)) {
    return std::nullopt;
  }
  return ReadJson(description, [](const Json& json) -> double { return json.at("depth_scale"); });
}

}  // namespace stepbench
