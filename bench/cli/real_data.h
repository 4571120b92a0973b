#pragma once

// The forms of `detect` and `score` that take a user's own images.

#include <memory>

#include "bench/cli/commands.h"
#include "bench/detector_pool.h"

namespace stepbench {

// Whether DATASET is anything but what `generate` wrote. One generated sequence is taken as a
// recording too, if an option describes it as one.
[[nodiscard]] bool NamesRecording(const Arguments& arguments);

// A dataset states its own calibration, times and truth.
void RefuseRecordingOptions(const Arguments& arguments);

[[nodiscard]] std::shared_ptr<DetectorPool> TheOneDetector(const Options& options);

ExitStatus DetectInFrame(const Arguments& arguments, const Console& console);
ExitStatus DetectInRecording(const Arguments& arguments, const Console& console);
ExitStatus ScoreRecording(const Arguments& arguments, const Console& console);

}  // namespace stepbench
