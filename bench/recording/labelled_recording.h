#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/io/recording/recording.h"
#include "sim/known_sequence.h"

namespace stepbench {

// A recording with the user's label masks as its truth. The frames that have one are scored.
// If it is said to be free of hazards, all are, and all is ground.
class LabelledRecording final : public KnownSequence {
 public:
  // Reads every mask, so that a bad one is refused before any work.
  LabelledRecording(Recording recording, LabelOptions options, Task task, const Zone& zone);

  [[nodiscard]] const std::vector<std::string>& notes() const { return notes_; }

  [[nodiscard]] int FrameCount() const override { return static_cast<int>(labels_.size()); }
  // Only the size is known, and it is that of the labels.
  [[nodiscard]] const Calibration& calibration() const override { return calibration_; }
  [[nodiscard]] const Zone& zone() const override { return zone_; }
  [[nodiscard]] SequenceTruth Truth() const override;
  // The images are fit only to be drawn on. One that the recording lacks is black.
  [[nodiscard]] Capture Read(int index, Channels channels, bool with_truth) override;

 private:
  void TakeAsFree();
  void CheckLabels();

  Recording recording_;
  LabelOptions options_;
  Task task_;
  Zone zone_;
  Calibration calibration_;
  std::vector<std::filesystem::path> labels_;  // By frame.
  std::vector<std::string> notes_;
};

}  // namespace stepbench
