#include "bench/output/layout.h"

#include <algorithm>
#include <array>
#include <set>
#include <span>
#include <string>
#include <string_view>

#include <fmt/format.h>
#include <fnmatch.h>

#include "core/os/files.h"

namespace stepbench {

namespace fs = std::filesystem;

namespace {

struct FileKind {
  const char* pattern;     // As in a shell with extglob.
  std::string_view holds;  // Text that every such file has.
  // The file that shows whose the others are. A leading * stands for the same folder.
  const char* witness;
};

constexpr std::string_view kPng = "\x89PNG";
constexpr std::string_view kJpeg = "\xff\xd8\xff";
constexpr std::string_view kDefaultsNote = "# Keys left at their defaults";

constexpr const char* kOfRun = "run.json";
constexpr std::array kRunFiles = {FileKind{"run.json", "\"program_version\"", kOfRun},
                                  FileKind{"records/e*-d*-c*-t*.json", "\"format\"", kOfRun},
                                  FileKind{"masks/e*-d*-c*-t*.json", "\"format\"", kOfRun},
                                  FileKind{"examples/e*-c*-t*-f*-*.png", kPng, kOfRun},
                                  FileKind{"examples/e*-c*-t*-f*-*.jpg", kJpeg, kOfRun},
                                  FileKind{"examples/index.json", "", kOfRun},
                                  FileKind{"suite/*.toml", kDefaultsNote, kOfRun},
                                  FileKind{"suite.toml", "include = [\"suite/", kOfRun},
                                  FileKind{"@(identity|plan|summary).json", "\"format\"", kOfRun},
                                  FileKind{"@(shard|tables|highest-scores).json", "", kOfRun},
                                  FileKind{"@(summary|frames).csv", "experiment,detector,", kOfRun},
                                  FileKind{"report.html", "<title>stepbench", kOfRun}};

constexpr const char* kOfSequence = "*/truth/@(identity|trial).json";
constexpr std::array kDatasetFiles = {
    FileKind{"suite.json", kDefaultsNote, "suite.json"},
    FileKind{"identity.json", "\"format\"", "suite.json"},
    FileKind{"*/truth/@(identity|trial).json", "\"experiment", kOfSequence},
    FileKind{"*/truth/@(labels|target|masks|distant|normals|keep_out)/+([0-9]).png", kPng,
             kOfSequence},
    FileKind{"*/truth/map.png", kPng, kOfSequence},
    FileKind{"*/@(rgb|depth)/+([0-9]).png", kPng, kOfSequence},
    FileKind{"*/truth/flow/+([0-9]).flo", "PIEH", kOfSequence},
    FileKind{"*/@(rgb|depth|odometry|gravity|groundtruth).txt", "timestamp", kOfSequence},
    FileKind{"*/camera.yaml", "camera_name: stepbench", kOfSequence},
    FileKind{"*/truth/camera.yaml", "camera_name: stepbench", kOfSequence},
    FileKind{"*/truth/cloud.ply", "ply\n", kOfSequence},
    FileKind{"*/sequence.json", "\"format\"", kOfSequence}};

constexpr std::array kPredictionFiles = {
    FileKind{"detector.json", "\"timed_alone\"", "detector.json"},
    FileKind{"*/detections.json", "\"sequence\"", "*/detections.json"},
    FileKind{"*/+([0-9]).png", kPng, "*/detections.json"},
    FileKind{"*/stages/*/+([0-9]).png", kPng, "*/detections.json"}};

// Pictures are named after the user's frames, so in a folder without a ledger this lists them.
constexpr const char* kFrameNames = "frame-names.txt";
constexpr std::array kFindingFiles = {
    FileKind{kFrameNames, "", kFrameNames},
    FileKind{"detector.json", "\"timed_alone\"", "detector.json"},
    FileKind{"detections.json", "\"sequence\"", "detections.json"},
    FileKind{"region.json", "\"region\"", "detections.json"},
    FileKind{"frames.csv", "frame,name,time_s,", "detections.json"},
    FileKind{"report.html", "<code>stepbench score</code>", "detections.json"},
    FileKind{"masks/*.png", kPng, kFrameNames},
    FileKind{"overlays/*.jpg", kJpeg, kFrameNames},
    FileKind{"stages/*/*.png", kPng, kFrameNames}};

constexpr std::array kOneFrameFiles = {FileKind{"detection.json", "\"time_ms\"", "detection.json"},
                                       FileKind{"@(mask|overlay).png", kPng, "detection.json"},
                                       FileKind{"stages/*.png", kPng, "detection.json"}};

constexpr std::array kReplayFiles = {
    FileKind{"replay.txt", " on ", "replay.txt"}, FileKind{"rgb/+([0-9]).png", kPng, "replay.txt"},
    FileKind{"@(depth|score|overlay)/+([0-9]).png", kPng, "replay.txt"},
    FileKind{"stages/*/+([0-9]).png", kPng, "replay.txt"}};

std::span<const FileKind> KindsOf(Layout layout) {
  const std::array<std::span<const FileKind>, 6> layouts = {
      kRunFiles, kDatasetFiles, kPredictionFiles, kFindingFiles, kOneFrameFiles, kReplayFiles};
  return layouts.at(static_cast<std::size_t>(layout));
}

bool MatchesPattern(const fs::path& pattern, const fs::path& name) {
  return fnmatch(pattern.c_str(), name.c_str(), FNM_PATHNAME | FNM_EXTMATCH) == 0;
}

const FileKind* KindOf(Layout layout, const fs::path& name) {
  const std::span<const FileKind> kinds = KindsOf(layout);
  const auto found = std::ranges::find_if(
      kinds, [&](const FileKind& kind) { return MatchesPattern(kind.pattern, name); });
  return found == kinds.end() ? nullptr : &*found;
}

// Looks only into folders that can hold a match, as the output may be somebody's whole project.
std::vector<fs::path> ExpandPattern(const fs::path& folder, const fs::path& pattern,
                                    const fs::path& start = {}) {
  std::vector<fs::path> found = {start};
  for (const fs::path& part : pattern) {
    std::vector<fs::path> deeper;
    for (const fs::path& above : found) {
      std::error_code no_folder;
      for (const fs::path& entry : fs::directory_iterator(folder / above, no_folder)) {
        const fs::path name = entry.filename();
        if (MatchesPattern(part, IsHalfWrittenFile(name) ? name.stem().stem() : name)) {
          deeper.push_back(above / name);
        }
      }
    }
    found = std::move(deeper);
  }
  return found;
}

}  // namespace

bool IsInLayout(Layout layout, const fs::path& name) { return KindOf(layout, name) != nullptr; }

std::vector<fs::path> FindInLayout(Layout layout, const fs::path& folder) {
  std::set<fs::path> names;
  for (const FileKind& kind : KindsOf(layout)) {
    std::ranges::move(ExpandPattern(folder, kind.pattern), std::inserter(names, names.end()));
  }
  return {names.begin(), names.end()};
}

std::vector<fs::path> FixedFolders(Layout layout) {
  std::vector<fs::path> folders;
  for (const FileKind& kind : KindsOf(layout)) {
    if (const fs::path name = kind.pattern;
        name.has_parent_path() && std::isalpha(kind.pattern[0]) != 0) {
      folders.push_back(*name.begin());
    }
  }
  return folders;
}

bool IsHalfWrittenFile(const fs::path& name) {
  return name.extension() == ".partial" && name.stem().extension().native().size() == 17 &&
         MatchesPattern(".+([0-9a-f])", name.stem().extension());
}

bool LooksLikeResult(Layout layout, const fs::path& folder, const fs::path& name) {
  const FileKind* kind = KindOf(layout, name);
  return kind != nullptr && fs::is_regular_file(fs::symlink_status(folder / name)) &&
         ReadFile(folder / name).find(kind->holds) != std::string::npos;
}

bool IsInUnlistedResult(Layout layout, const fs::path& folder, const fs::path& name,
                        const FileLedger& ledger) {
  if (!IsInLayout(layout, name)) {
    return false;
  }
  const std::string_view witness = KindOf(layout, name)->witness;
  const auto vouches = [&](const fs::path& file) {
    return !ledger.Lists(file) && LooksLikeResult(layout, folder, file) &&
           (file != kFrameNames || file == name ||
            fmt::format("\n{}", ReadFile(folder / file))
                    .find(fmt::format("\n{}\n", name.stem().string())) != std::string::npos);
  };
  return std::ranges::any_of(witness.starts_with('*')
                                 ? ExpandPattern(folder, witness.substr(2), *name.begin())
                                 : std::vector<fs::path>{witness},
                             vouches) &&
         LooksLikeResult(layout, folder, name);
}

}  // namespace stepbench
