#pragma once

// The few frames of a run that its report shows, kept under RUN/examples/.

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "core/config/value.h"

namespace stepbench {

struct ClipFrame {
  int index = 0;
  std::string caption;
  // File names within the folder: the pictures "colour" and "depth", and a transparent layer for
  // each overlay that is not empty.
  std::map<std::string, std::string> files;
};

// One detector on some frames of one sequence.
struct Clip {
  std::string experiment;
  std::string detector;
  Condition condition;
  std::string sequence;
  std::string kind;    // "Miss", "False alarm" or "Typical success".
  std::string reason;  // Why it was picked.
  int key_frame = 0;   // The index of the frame to show first.
  std::vector<ClipFrame> frames;
};

inline constexpr const char* kClipFolder = "examples";
inline constexpr const char* kClipIndexFile = "examples/index.json";

// The most telling clips come first: a page that cannot hold them all leaves out the last.
void SaveClips(const std::filesystem::path& run, const std::vector<Clip>& clips);

}  // namespace stepbench
