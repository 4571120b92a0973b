#pragma once

#include "bench/fit/motion_fit.h"
#include "bench/fit/sensor_fit.h"
#include "bench/fit/studied_floor.h"
#include "core/config/settings.h"

namespace stepbench {

// All that was learnt from one recording.
struct Findings {
  std::shared_ptr<const StudiedFloor> floor;
  int frames = 0;  // The fit used so many, from the first.
  std::optional<FittedSensor> sensor;
  std::optional<FittedMotion> motion;

  [[nodiscard]] FloorFrames FramesWithFloor() const { return floor->SurveyOf(0, frames); }
};

// Fits to a share of the frames, from the first. `source.by_depth` is a wish that a recording
// without depth overrules. `sensor` names the preset to start from, if it is known.
[[nodiscard]] Findings Study(FloorSource source, double share, std::string_view sensor);

// The findings as a suite, and in words.
struct FittedRig {
  Settings settings;
  std::vector<std::string> found;
  std::vector<std::string> undetermined;

  explicit FittedRig(const Findings& findings);
  [[nodiscard]] std::string Toml() const;
};

}  // namespace stepbench
