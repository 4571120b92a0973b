#include "bench/cli/own_files.h"

#include <regex>
#include <string>
#include <vector>

#include <unistd.h>

#include "core/files.h"

namespace stepbench {

namespace fs = std::filesystem;

namespace {

bool HasOwnName(const fs::path& file) {
  static const std::regex own(
      R"(\d{6,}\.(png|jpg|flo|tiff?)|cloud\.ply)"                       // Frames.
      R"(|e\d+-d\d+-c\d+-t\d+(-control)?\.json)"                        // Records and masks.
      R"(|e\d+-c\d+-t\d+(-control)?-f\d+-.+\.(jpg|png))"                // Examples.
      R"(|(rgb|depth|odometry|gravity|groundtruth)\.txt|camera\.yaml)"  // Sequences.
      R"(|(sequence|trial|detections|index|run|plan|shard|identity|stepbench-unfinished)\.json)"
      R"(|(summary|tables)\.json|(summary|frames)\.csv|report\.html|suite\.toml|shard-\d+\.log)");
  if (file.parent_path().filename() == "suite" && file.extension() == ".toml") {
    return ReadFile(file).starts_with("# Keys left at their defaults");
  }
  return std::regex_match(file.filename().string(), own);
}

}  // namespace

bool IsHalfWrittenFile(const fs::path& path) {
  static const std::regex partial(R"(.+\.[0-9a-f]{16}\.partial)");
  return path.extension() == ".partial" && std::regex_match(path.filename().string(), partial);
}

void RemoveOwnFiles(const fs::path& result, OwnFiles which) {
  const bool all = which == OwnFiles::kAll;
  if (!fs::is_directory(result)) {
    if (all || IsHalfWrittenFile(result)) {
      fs::remove(result);
    }
    return;
  }
  for (const auto& entry : std::vector<fs::directory_entry>(fs::directory_iterator(result), {})) {
    if (entry.is_symlink()) {
      continue;
    }
    // A shard may still be writing its files; it clears its own when it resumes.
    if (entry.is_directory() ? all || !fs::exists(entry.path() / "run.json")
                             : IsHalfWrittenFile(entry) || (all && HasOwnName(entry))) {
      RemoveOwnFiles(entry, which);
    }
  }
  if (all) {
    rmdir(result.c_str());
  }
}

}  // namespace stepbench
