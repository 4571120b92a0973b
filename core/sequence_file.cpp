#include "core/sequence_file.h"

#include "core/camera_file.h"
#include "core/image_file.h"
#include "core/json.h"
#include "core/random.h"
#include "core/table_file.h"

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

  const std::vector<TableRow> colour = ReadTable(folder / "rgb.txt");
  if (colour.empty()) {
    throw InputError("{} lists no frames. Generate the dataset again.",
                     (folder / "rgb.txt").string());
  }
  const auto beside_colour = [&](const char* name) {
    std::vector<TableRow> rows = ReadTable(folder / name);
    if (rows.size() != colour.size()) {
      throw InputError("{} has {} rows, but rgb.txt has {}. Each frame needs a row in both.",
                       (folder / name).string(), rows.size(), colour.size());
    }
    return rows;
  };
  const std::vector<TableRow> depth = beside_colour("depth.txt");
  const std::vector<TableRow> odometry = beside_colour("odometry.txt");
  const std::vector<TableRow> gravity = beside_colour("gravity.txt");
  for (std::size_t i = 0; i < colour.size(); ++i) {
    const TableRow& down = gravity[i];
    entries_.push_back({{.time_s = colour[i].Number(0),
                         .odom_from_base = PlanarPose::Of(odometry[i].Pose()).Quantised(),
                         .down_in_camera = {down.Number(1), down.Number(2), down.Number(3)}},
                        folder / colour[i].Text(1),
                        folder / depth[i].Text(1)});
  }
}

Frame SequenceReader::Read(int index, Channels channels) const {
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

}  // namespace stepbench
