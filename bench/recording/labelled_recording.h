#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "bench/prediction_files.h"
#include "core/recording/recording.h"
#include "sim/frame_source.h"

namespace stepbench {

// A recording with the user's label masks as its truth. The frames that have one are scored.
class LabelledRecording final : public FrameSource {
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
  void CheckLabels();

  Recording recording_;
  LabelOptions options_;
  Task task_;
  Zone zone_;
  Calibration calibration_;
  std::vector<std::filesystem::path> labels_;  // By frame.
  std::vector<std::string> notes_;
};

// The score images in `folder` or its masks/, named after their frames. They are scaled to the size
// of the labels, and a missing one is a failed frame.
[[nodiscard]] std::unique_ptr<Predictor> OpenRecordingPredictions(
    const Recording& recording, const std::filesystem::path& folder, const PredictionsInfo& info);

}  // namespace stepbench
