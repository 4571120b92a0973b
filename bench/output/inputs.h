#pragma once

#include <filesystem>
#include <set>
#include <utility>

#include <sys/types.h>

#include "core/config/settings.h"

namespace stepbench {

// What a command reads, and so must not replace. A file is the same under any name or link.
class Inputs {
 public:
  // A file, or the files right inside a folder. What does not exist is passed over.
  void Add(const std::filesystem::path& path);

  // A suite or a recipe, and all that it names or includes.
  void AddSettingsFile(const std::filesystem::path& file);

  // Whatever exists under a name that a value or a detector's command has.
  void AddNamedIn(const Settings& settings);

  void RefuseToReplace(const std::filesystem::path& file) const;

 private:
  [[nodiscard]] bool Holds(const std::filesystem::path& path) const;
  void AddNamedIn(const Setting& setting, const Value& value);

  std::set<std::pair<dev_t, ino_t>> nodes_;
};

}  // namespace stepbench
