#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "bench/floors/floor_view.h"
#include "bench/recording/playback.h"
#include "core/cache.h"

namespace stepbench {

struct FloorSource {
  std::filesystem::path path;
  RecordingOptions options;
  bool by_depth = true;  // Otherwise colour is read, and the floor is where the mount says.
  std::optional<std::array<double, 2>> range_m;  // If the user has set the scored range.

  bool operator==(const FloorSource&) const = default;
};

struct FloorFrame {
  int index = 0;
  Frame frame;
  std::optional<FloorView> floor;
};

using FloorFrames = std::vector<std::shared_ptr<const FloorFrame>>;  // Each has a floor.

// A user's recording of a plain floor. One that shows too little floor, or a step, is refused.
// Any thread may read it.
class RecordedFloor {
 public:
  explicit RecordedFloor(FloorSource source);

  [[nodiscard]] const FloorSource& source() const { return source_; }
  [[nodiscard]] const Recording& recording() const { return recording_; }
  [[nodiscard]] const Playback& playback() const { return playback_; }
  [[nodiscard]] int FrameCount() const { return playback_.FrameCount(); }
  [[nodiscard]] double Time(int index) const { return playback_.Time(playback_.indices()[index]); }
  [[nodiscard]] std::shared_ptr<const FloorFrame> At(int index) const;

  // Frames with a floor, in pairs of neighbours from all over the recording. None for colour.
  [[nodiscard]] const FloorFrames& survey() const { return survey_; }
  [[nodiscard]] FloorFrames SurveyOf(int first, int count) const;
  // The usual mount, and where the floor is usually seen from it.
  [[nodiscard]] const Calibration& calibration() const { return calibration_; }
  [[nodiscard]] const Zone& zone() const { return zone_; }
  [[nodiscard]] double middle_m() const { return middle_m_; }  // Half of that floor is nearer.

 private:
  void Survey();
  void FindZone();

  FloorSource source_;
  Recording recording_;
  mutable std::mutex reading_;
  mutable Playback playback_;
  mutable Cache<int, FloorFrame> frames_;
  FloorFrames survey_;
  Calibration calibration_;
  Zone zone_;
  double middle_m_ = 0;
};

void RequireEnoughFrames(const Playback& playback, const std::filesystem::path& path);

[[nodiscard]] Attitude UsualAttitude(const FloorFrames& frames);

}  // namespace stepbench
