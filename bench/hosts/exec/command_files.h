#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace stepbench {

struct CommandFile {
  std::string word;  // What the command calls it, less the folder that it runs in.
  std::filesystem::path path;
  // Found on PATH or under /usr or /bin, as an interpreter is, which machines need not share.
  bool installed = false;
};

// The files that a shell command names when it runs in `folder`: programs, scripts, modules after
// `python -m`, and arguments such as weights. What it redirects its output to is left out, and so
// are files that end in .log. Nothing is run.
[[nodiscard]] std::vector<CommandFile> FilesOfCommand(const std::string& command,
                                                      std::filesystem::path folder);

}  // namespace stepbench
