#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "bench/prediction.h"
#include "core/config/value.h"

// The lines that pass between stepbench and a detector in another process, which
// docs/own-detector.md describes. A line that breaks the rules throws SubprocessError.
namespace stepbench {

// Where a frame's images are exchanged. A path that is empty is not mentioned.
struct FramePaths {
  std::filesystem::path rgb;
  std::filesystem::path depth;
  std::filesystem::path mask;
  std::filesystem::path folder;  // For a keep-out answer's files.
  std::filesystem::path stages;
};

[[nodiscard]] DetectorInfo ParseGreeting(const std::string& line);

// The options that a greeting says it takes, if it says.
[[nodiscard]] std::optional<std::vector<std::string>> OptionsOfGreeting(const std::string& line);

// Both end in a line break.
[[nodiscard]] std::string SequenceMessage(const Calibration& calibration, const Zone& zone,
                                          const Condition& options = {});
[[nodiscard]] std::string FrameMessage(const Frame& frame, const FramePaths& paths);

// Everything but the score image and the time of the round trip.
[[nodiscard]] Prediction ParseAnswer(const std::string& line);

// The same, with the marks of a keep-out answer. Nonsense among them fails only that frame.
[[nodiscard]] Prediction ParseMarksAnswer(const std::string& line, const FramePaths& paths,
                                          cv::Size size);

// The start of what a detector wrote, in quotes, for an error message.
[[nodiscard]] std::string QuotedStart(std::string_view text);

}  // namespace stepbench
