#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/frame_source.h"
#include "core/zone.h"

// All that a detector may see of a sequence, as a folder that TUM RGB-D tools read.
namespace stepbench {

class SequenceWriter {
 public:
  SequenceWriter(std::filesystem::path folder, Calibration calibration, Zone zone);

  // Takes frames in order, each with both images.
  void Add(const Frame& frame);

  // Writes the lists, and last of all sequence.json, which marks the folder as whole.
  void Finish() const;

 private:
  std::filesystem::path folder_;
  Calibration calibration_;
  Zone zone_;
  int count_ = 0;
  double counts_per_m_ = 0;
  std::string colour_list_ = "# timestamp filename\n";
  std::string depth_list_ = "# timestamp filename\n";
  std::string odometry_ = "# odom_from_base: timestamp tx ty tz qx qy qz qw\n";
  std::string gravity_ = "# down, in camera axes: timestamp x y z\n";
};

// Rows of the lists are matched by time. A frame that any list has lost is left out.
class SequenceReader final : public FrameSource {
 public:
  explicit SequenceReader(const std::filesystem::path& folder);

  [[nodiscard]] int FrameCount() const override { return static_cast<int>(entries_.size()); }
  [[nodiscard]] double Time(int index) const { return entries_[index].without_images.time_s; }
  // The number in the frame's file names, which is its index unless frames were left out.
  [[nodiscard]] int Number(int index) const { return entries_[index].number; }
  [[nodiscard]] int LeftOutCount() const { return left_out_; }
  [[nodiscard]] const Calibration& calibration() const override { return calibration_; }
  [[nodiscard]] const Zone& zone() const override { return zone_; }
  [[nodiscard]] Frame ReadFrame(int index, Channels channels) override;

  // A hash of the last frame's files, which tells sequences apart.
  [[nodiscard]] std::string Fingerprint() const;

 private:
  struct Entry {
    Frame without_images;
    std::filesystem::path colour;
    std::filesystem::path depth;
    int number = 0;
  };

  Calibration calibration_;
  Zone zone_;
  double counts_per_m_ = 0;
  std::vector<Entry> entries_;
  int left_out_ = 0;
};

// Whether `generate` wrote it. One of its sequences is a recording if options describe it as one; a
// whole dataset that is described so is refused.
[[nodiscard]] bool IsDataset(const std::filesystem::path& path, bool described_as_recording);

// The sequences in a dataset, in the order of their names. A sequence is a dataset of one.
[[nodiscard]] std::vector<std::filesystem::path> ListSequences(
    const std::filesystem::path& dataset);

// What a generated sequence says of itself. Other folders say nothing.
[[nodiscard]] std::optional<double> GeneratedDepthScale(const std::filesystem::path& folder);

}  // namespace stepbench
