#include "bench/output/inputs.h"

#include <optional>

#include <sys/stat.h>

#include "bench/hosts/detector_list.h"
#include "bench/hosts/exec/command_files.h"
#include "bench/suite/suite_file.h"
#include "core/error.h"

namespace stepbench {

namespace fs = std::filesystem;

namespace {

std::optional<std::pair<dev_t, ino_t>> NodeOf(const fs::path& path) {
  struct stat status{};
  return stat(path.c_str(), &status) == 0 ? std::optional(std::pair(status.st_dev, status.st_ino))
                                          : std::nullopt;
}

}  // namespace

void Inputs::Add(const fs::path& path) {
  if (const auto node = NodeOf(path)) {
    nodes_.insert(*node);
  }
}

bool Inputs::Holds(const fs::path& path) const {
  const auto node = NodeOf(path);
  return node && nodes_.contains(*node);
}

void Inputs::AddSettingsFile(const fs::path& file) {
  if (std::error_code unusable; fs::is_regular_file(file, unusable) && !Holds(file)) {
    Add(file);
    AddNamedIn(OpenSettingsFile(file, {}, {}, "suite").settings);
  }
}

void Inputs::AddNamedIn(const Settings& settings) {
  for (const Setting& setting : settings.all()) {
    if (!setting.key.ends_with(".folder")) {  // Where a command runs, which it need not read.
      AddNamedIn(setting, setting.value);
    }
  }
}

void Inputs::AddNamedIn(const Setting& setting, const Value& value) {
  if (const auto* list = value.As<Value::List>()) {
    for (const Value& item : *list) {
      AddNamedIn(setting, item);
    }
  }
  const auto* text = value.As<std::string>();
  if (text == nullptr || text->empty()) {
    return;
  }
  if (setting.key == "include" || setting.key == "suite") {
    AddSettingsFile((setting.folder / *text).lexically_normal());
  } else if (setting.key != "detectors") {
    Add((setting.folder / *text).lexically_normal());
  } else if (const std::optional<std::string> command = DetectorEntry::Parse(*text).command) {
    for (const CommandFile& file : FilesOfCommand(*command, setting.folder)) {
      Add(file.path);
    }
  }
}

void Inputs::RefuseToReplace(const fs::path& file) const {
  if (Holds(file) || (NodeOf(file) && Holds(fs::absolute(file).parent_path()))) {
    throw InputError(
        "{} is an input of this command, so not even --force replaces it. Write elsewhere.",
        file.string());
  }
}

}  // namespace stepbench
