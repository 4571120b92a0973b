#pragma once

#include <filesystem>

#include "core/frame_source.h"
#include "core/io/recording/recording_options.h"

namespace stepbench {

// A user's depth image, and perhaps a colour image of the same view. `options.camera` is the depth
// image's.
class OneFrame final : public FrameSource {
 public:
  OneFrame(const std::filesystem::path& depth, const std::filesystem::path& rgb,
           const RecordingOptions& options, const Zone& zone);

  [[nodiscard]] const std::string& note() const { return note_; }  // What the floor says.

  // For a detector that reads no depth.
  void CalibrateByColour() { calibration_.camera = frame_.colour.value().camera; }

  [[nodiscard]] int FrameCount() const override { return 1; }
  [[nodiscard]] const Calibration& calibration() const override { return calibration_; }
  [[nodiscard]] const Zone& zone() const override { return zone_; }
  [[nodiscard]] Frame ReadFrame(int /*index*/, Channels /*channels*/) override { return frame_; }

 private:
  Zone zone_;
  Frame frame_;
  Calibration calibration_;
  std::string note_;
};

}  // namespace stepbench
